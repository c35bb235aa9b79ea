import type { Random } from '../random';
import type { Tensor, Tensorflow } from '../tools/tensorflow';
import { weightTensors, type UseWeight, type Weights } from './weights';

export interface Schedule {
  steps: number;
  rate: number;
  /** How fast weights shrink toward zero, as a share of the rate. */
  decay: number;
}

const WARM_UP = 0.04;
const LARGEST_GRADIENT = 1;
const MOMENTUM = 0.9;
const VARIANCE_MOMENTUM = 0.99;

/**
 * AdamW with a clipped gradient and a rate that rises briefly and then falls to zero. It updates plain arrays
 * in one pass, where tfjs's optimiser spends a dozen native calls on each weight.
 */
export class Optimiser {
  private stepsDone = 0;
  private names?: string[];
  private readonly moments = new Map<string, { first: Float32Array; second: Float32Array }>();

  constructor(
    private readonly tf: Tensorflow,
    private readonly weights: Weights,
    private readonly schedule: Schedule,
    private readonly random: Random,
  ) {}

  /** Takes one step down a loss, which must use the same weights each time, and returns its value. */
  step(loss: (useWeight: UseWeight) => Tensor): number {
    const { tf, weights, random } = this;
    const names = (this.names ??= this.namesUsedBy(loss));
    return tf.tidy(() => {
      const tensors = new Map<string, Tensor>();
      const useWeight = weightTensors(tf, weights, random, tensors);
      const operands = names.map((name) => useWeight(name, weights.get(name)!.shape, 0));
      const { value, grads } = tf.valueAndGrads(() => loss(useWeight))(operands);
      this.update(
        names,
        grads.map((gradient) => gradient.dataSync<'float32'>()),
      );
      return value.dataSync()[0]!;
    });
  }

  private namesUsedBy(loss: (useWeight: UseWeight) => Tensor): string[] {
    const tensors = new Map<string, Tensor>();
    this.tf.tidy(() => void loss(weightTensors(this.tf, this.weights, this.random, tensors)));
    return [...tensors.keys()];
  }

  private update(names: string[], gradients: Float32Array[]): void {
    const step = ++this.stepsDone;
    const progress = step / (this.schedule.steps + 1);
    const rate = this.schedule.rate * Math.min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP));
    const correction = Math.sqrt(1 - VARIANCE_MOMENTUM ** step) / (1 - MOMENTUM ** step);
    const clip = Math.min(1, LARGEST_GRADIENT / Math.hypot(...gradients.map(lengthOf)));
    names.forEach((name, index) => {
      const { values } = this.weights.get(name)!;
      const gradient = gradients[index]!;
      const kept = 1 - rate * this.schedule.decay;
      const stride = rate * correction;
      if (!this.moments.has(name))
        this.moments.set(name, {
          first: new Float32Array(values.length),
          second: new Float32Array(values.length),
        });
      const { first, second } = this.moments.get(name)!;
      for (let at = 0; at < values.length; at++) {
        const slope = gradient[at]! * clip;
        const average = (first[at] = MOMENTUM * first[at]! + (1 - MOMENTUM) * slope);
        const variance = (second[at] =
          VARIANCE_MOMENTUM * second[at]! + (1 - VARIANCE_MOMENTUM) * slope * slope);
        values[at] = kept * values[at]! - (stride * average) / (Math.sqrt(variance) + 1e-7);
      }
    });
  }
}

function lengthOf(vector: Float32Array): number {
  let squares = 0;
  for (const value of vector) squares += value * value;
  return Math.sqrt(squares);
}
