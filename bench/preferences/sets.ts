import { groupBy } from '#ml/numbers';
import { readTuples, type Tuple } from '#ml/preferences/tuples';
import { seededRandom } from '#ml/random';
import { sharedData } from '../sharedData';

export const SETS = ['polis-bowling-green', 'polis-mixed', 'surveys-538'];
const HELD_OUT_SHARE = 0.05;

export async function readSet(name: string): Promise<Record<'train' | 'dev', Tuple[]>> {
  return {
    train: await readTuples(sharedData(`preferences/${name}.train.jsonl.gz`)),
    dev: await readTuples(sharedData(`preferences/${name}.dev.jsonl.gz`)),
  };
}

export interface NumberedQuestion {
  id: number;
  text: string;
  /** Its choices, numbered across all questions. */
  rows: number[];
  /** The texts of its choices, numbered. */
  wordings: number[];
}

export interface NumberedTuple {
  user: number;
  question: NumberedQuestion;
  picked: number;
}

/** What a baseline learns from. It tunes and stops on `heldOut`, which is the part of `train` that `rest` lacks. */
export interface Training extends Record<'train' | 'rest' | 'heldOut', NumberedTuple[]> {
  userCount: number;
  rowCount: number;
  questions: NumberedQuestion[];
  wordings: string[];
}

/** A score for each choice of each tuple. */
export type Predictor = (tuples: readonly NumberedTuple[]) => number[][];

export function numbered(set: Record<'train' | 'dev', Tuple[]>): {
  training: Training;
  dev: NumberedTuple[];
} {
  const users = new Map<string, number>();
  const wordings = new Map<string, number>();
  const questions = new Map<string, NumberedQuestion>();
  let rowCount = 0;
  const numberIn = (numbers: Map<string, number>, name: string): number =>
    numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
  const number = ({ user, question: text, choices, picked }: Tuple): NumberedTuple => {
    const name = JSON.stringify([text, choices]);
    const question = questions.get(name) ?? {
      id: questions.size,
      text,
      rows: choices.map(() => rowCount++),
      wordings: choices.map((choice) => numberIn(wordings, choice)),
    };
    questions.set(name, question);
    return { user: numberIn(users, user), question, picked };
  };
  const train = set.train.map(number);
  const dev = set.dev.map(number);
  const random = seededRandom(1);
  const parts = groupBy(train, () => random() < HELD_OUT_SHARE);
  return {
    training: {
      train,
      rest: parts.get(false)!,
      heldOut: parts.get(true)!,
      userCount: users.size,
      rowCount,
      questions: [...questions.values()],
      wordings: [...wordings.keys()],
    },
    dev,
  };
}
