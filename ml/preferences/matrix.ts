import type { Random } from '../random';
import { addScaled } from '../vectors';

/** Rows of equal length. */
export type Matrix = Float32Array[];

/** Values up to `spread` either side of zero. */
export function randomMatrix(rows: number, columns: number, spread: number, random: Random): Matrix {
  return Array.from({ length: rows }, () => new Float32Array(columns).map(() => (2 * random() - 1) * spread));
}

export function zerosLike(matrix: Matrix): Matrix {
  return matrix.map((row) => new Float32Array(row.length));
}

export function meanOf(vectors: Matrix): Float32Array {
  const mean = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) addScaled(mean, vector, 1 / vectors.length);
  return mean;
}

/** Turns scores, in place, into how far the softmax over them falls short of the pick: the log-likelihood's slope. */
export function toShortfalls(scores: number[], picked: number): number[] {
  let largest = -Infinity;
  for (const score of scores) largest = Math.max(largest, score);
  let total = 0;
  for (let at = 0; at < scores.length; at++) total += scores[at] = Math.exp(scores[at]! - largest);
  for (let at = 0; at < scores.length; at++) scores[at] = Number(at === picked) - scores[at]! / total;
  return scores;
}

/** The first of equals. */
export function indexOfLargest(scores: readonly number[]): number {
  return scores.reduce((best, score, index) => (score > scores[best]! ? index : best), 0);
}
