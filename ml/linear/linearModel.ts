import { z } from 'zod';
import { quantise, range } from '../numbers';
import { shuffled, type Random } from '../random';

/** A few measured values, and many things that are merely present, each known by a hash. */
export interface Features {
  measures: number[];
  hashes: Int32Array;
}

export const bytesSchema = z.custom<Uint8Array>((value) => value instanceof Uint8Array);

export const linearModelSchema = z.object({
  outputs: z.int().positive(),
  /** [1 + measures, outputs]: the bias comes first. */
  measureWeights: z.array(z.number()),
  /** [buckets, outputs] of signed bytes, to be multiplied by `scale`. */
  hashWeights: bytesSchema,
  scale: z.number(),
});
export type LinearModel = z.infer<typeof linearModelSchema>;

export interface LinearExample {
  features: Features;
  /** The slope of this example's loss at the given scores. */
  slopes(scores: number[]): number[];
}

export interface LinearOptions {
  outputs: number;
  buckets: number;
  epochs: number;
  /** Adagrad's rate for the hashed features. */
  rate: number;
  /** The share of an example's hashed features left out at each visit. */
  dropout: number;
  onEpoch?: (done: number, total: number) => void;
}

const MEASURE_RATE = 0.05;
/** Adagrad starts from this sum of squares, so that a feature seen once does not leap. */
const FIRST_SQUARES = 0.02;

/** A long text would otherwise outshout a short one. */
const hashValue = (hashes: Int32Array): number => 1 / Math.sqrt(hashes.length + 10);

export function linearScores(model: LinearModel, features: Features): number[] {
  const { buffer, byteOffset, length } = model.hashWeights;
  return scoresOf(
    model.outputs,
    model.measureWeights,
    new Int8Array(buffer, byteOffset, length),
    model.scale,
    features,
  );
}

function scoresOf(
  outputs: number,
  measureWeights: number[],
  hashWeights: Int8Array | Float32Array,
  scale: number,
  { measures, hashes }: Features,
): number[] {
  const scores = measureWeights.slice(0, outputs);
  measures.forEach((value, measure) => {
    for (let output = 0; output < outputs; output++)
      scores[output]! += value * measureWeights[(measure + 1) * outputs + output]!;
  });
  const buckets = (hashWeights.length / outputs) | 0;
  const rows = new Int32Array(hashes.length);
  for (let at = 0; at < rows.length; at++) rows[at] = ((hashes[at]! >>> 1) % buckets) * outputs;
  // An output at a time, so that the reads, which mostly miss the cache, do not wait for one another.
  for (let output = 0; output < outputs; output++) {
    let total = 0;
    for (const row of rows) total += hashWeights[row + output]!;
    scores[output]! += scale * hashValue(hashes) * total;
  }
  return scores;
}

/** Stochastic gradient descent with Adagrad, which suits features of very different frequency. */
export function fitLinear(
  examples: LinearExample[],
  { outputs, buckets, epochs, rate, dropout, onEpoch }: LinearOptions,
  random: Random,
): LinearModel {
  const measureWeights = new Array<number>((1 + (examples[0]?.features.measures.length ?? 0)) * outputs).fill(
    0,
  );
  const measureSquares = measureWeights.map(() => FIRST_SQUARES);
  const hashWeights = new Float32Array(buckets * outputs);
  const hashSquares = new Float32Array(hashWeights.length).fill(FIRST_SQUARES);
  for (const epoch of range(epochs)) {
    const cooling = 1 - epoch / epochs;
    for (const example of shuffled(examples, random)) {
      const { measures, hashes } = example.features;
      const kept = hashes.filter(() => random() >= dropout);
      // What is kept stands in for the whole, so its sum must stay as large.
      const scale = hashValue(hashes) / hashValue(kept) / (1 - dropout);
      const slopes = example.slopes(
        scoresOf(outputs, measureWeights, hashWeights, scale, { measures, hashes: kept }),
      );
      const descend = (
        weights: number[] | Float32Array,
        squares: number[] | Float32Array,
        row: number,
        value: number,
        stride: number,
      ): void => {
        for (let output = 0, at = row * outputs; output < outputs; output++, at++) {
          const slope = value * slopes[output]!;
          weights[at]! -= (cooling * stride * slope) / Math.sqrt((squares[at]! += slope * slope));
        }
      };
      [1, ...measures].forEach((value, row) =>
        descend(measureWeights, measureSquares, row, value, MEASURE_RATE),
      );
      const value = scale * hashValue(kept);
      for (const hash of kept) descend(hashWeights, hashSquares, (hash >>> 1) % buckets, value, rate);
    }
    onEpoch?.(epoch + 1, epochs);
  }
  const { bytes, scale } = quantise(hashWeights);
  return { outputs, measureWeights, hashWeights: new Uint8Array(bytes.buffer), scale };
}
