type Vector = Float32Array | Int8Array;

/** Over the length of `a`. Training spends its time here and in `addScaled`, and four at once is twice as fast. */
export function dotProduct(a: Float32Array, b: Vector): number {
  const { length } = a;
  let total = 0;
  let at = 0;
  for (; at + 3 < length; at += 4)
    total += a[at]! * b[at]! + a[at + 1]! * b[at + 1]! + (a[at + 2]! * b[at + 2]! + a[at + 3]! * b[at + 3]!);
  for (; at < length; at++) total += a[at]! * b[at]!;
  return total;
}

/** Adds a multiple of `vector` to the start of `target`. */
export function addScaled(target: Float32Array, vector: Vector, factor: number): void {
  const { length } = vector;
  let at = 0;
  for (; at + 3 < length; at += 4) {
    target[at]! += factor * vector[at]!;
    target[at + 1]! += factor * vector[at + 1]!;
    target[at + 2]! += factor * vector[at + 2]!;
    target[at + 3]! += factor * vector[at + 3]!;
  }
  for (; at < length; at++) target[at]! += factor * vector[at]!;
}

/** Scales a vector to unit length, in place. Zero stays zero. */
export function normalise(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dotProduct(vector, vector)) || 1;
  for (let index = 0; index < vector.length; index++) vector[index]! /= length;
  return vector;
}
