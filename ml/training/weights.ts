import type { Random } from '../random';
import type { Tensor, Tensorflow } from '../tools/tensorflow';

export interface Weight {
  shape: number[];
  values: Float32Array;
}

export type Weights = Map<string, Weight>;

/** The tensor of a weight, which is created at first use with values up to `spread` either side of zero. */
export type UseWeight = (name: string, shape: number[], spread: number) => Tensor;

/** Glorot's range, which keeps the variance level from layer to layer. */
export function glorot(inputs: number, outputs: number): number {
  return Math.sqrt(6 / (inputs + outputs));
}

/** Makes each weight's tensor once, into `tensors`. */
export function weightTensors(
  tf: Tensorflow,
  weights: Weights,
  random: Random,
  tensors = new Map<string, Tensor>(),
): UseWeight {
  return (name, shape, spread) => {
    if (!weights.has(name)) {
      const length = shape.reduce((product, size) => product * size);
      weights.set(name, { shape, values: Float32Array.from({ length }, () => (2 * random() - 1) * spread) });
    }
    if (!tensors.has(name)) tensors.set(name, tf.tensor(weights.get(name)!.values, shape));
    return tensors.get(name)!;
  };
}
