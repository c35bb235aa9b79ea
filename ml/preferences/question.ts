import { addScaled, dotProduct } from '../vectors';
import { meanOf } from './matrix';
import { TRAITS } from './style';

export const READING_WIDTH = 32;
export const TEXT_WIDTH = READING_WIDTH + TRAITS.length;
/** A choice's reading, its style, and its reading times the question's. */
export const FEATURE_WIDTH = TEXT_WIDTH + READING_WIDTH;

/** How far people are expected to differ on each part, in log odds. The scale of a feature is its prior. */
const READING_SCALE = 0.45;
const STYLE_SCALE = 1.4;
const INTERACTION_SCALE = 0.2 * Math.sqrt(READING_WIDTH);

export interface Choice {
  /** Names this choice of this question. */
  key: string;
  /** The text of a choice that other questions may offer too, such as "Agree". */
  wording?: string;
  /** Its log odds before anything is learned. */
  prior: number;
  /** How its text differs from the other choices'. */
  features: Float32Array;
}

export interface Question {
  /** Needed only where choices have a `wording`. */
  text?: string;
  choices: Choice[];
}

export interface Pick {
  question: Question;
  picked: number;
}

/** All that the model knows of a user. */
export type History = readonly Pick[];

/** The features of each choice, from the vectors that `encodeText` gave the question and the choices. */
export function featuresOf(question: Float32Array, choices: Float32Array[]): Float32Array[] {
  const mean = meanOf(choices);
  const features = choices.map((choice) => {
    const difference = new Float32Array(FEATURE_WIDTH);
    difference.set(choice);
    addScaled(difference, mean, -1);
    return difference;
  });
  // "Agree" and "Disagree" read almost alike, and are still as different as choices get.
  const squares = features.reduce((total, row) => total + dotProduct(row.subarray(0, READING_WIDTH), row), 0);
  const spread = Math.sqrt(squares / choices.length) + 0.01;
  for (const row of features) {
    for (let at = 0; at < READING_WIDTH; at++) {
      row[TEXT_WIDTH + at] = (INTERACTION_SCALE * question[at]! * row[at]!) / spread;
      row[at]! *= READING_SCALE / spread;
    }
    for (let at = READING_WIDTH; at < TEXT_WIDTH; at++) row[at]! *= STYLE_SCALE;
  }
  return features;
}
