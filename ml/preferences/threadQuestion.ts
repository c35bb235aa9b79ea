import { featuresOf, TEXT_WIDTH, type Question } from './question';

const BYTE_SCALE = 127;

/** A text's vector in whole numbers, as it is stored and sent. */
export type PackedVector = ArrayLike<number>;

/** A thread as a question: its answers are the choices. */
export interface PackedQuestion {
  vector: PackedVector;
  choices: { key: string; prior: number; vector: PackedVector }[];
}

export function packVector(vector: Float32Array): Int8Array {
  return Int8Array.from(vector, (value) => Math.round(value * BYTE_SCALE));
}

function unpackVector(packed: PackedVector): Float32Array {
  const vector = new Float32Array(TEXT_WIDTH);
  for (let at = 0; at < TEXT_WIDTH; at++) vector[at] = packed[at]! / BYTE_SCALE;
  return vector;
}

export function unpackQuestion({ vector, choices }: PackedQuestion): Question {
  const features = featuresOf(
    unpackVector(vector),
    choices.map((choice) => unpackVector(choice.vector)),
  );
  return { choices: choices.map(({ key, prior }, index) => ({ key, prior, features: features[index]! })) };
}
