import { TEXT_WIDTH, type History, type Question } from './question';

/** With fewer picks, a question's own weights would tell only what one person did. */
export const LEAST_PICKS = 3;
export const NO_ROW = -1;

/** Numbers the choices that get weights of their own. */
export interface Catalogue {
  /** By a choice's key. */
  rows: Map<string, number>;
  /** The wordings that several questions offer. */
  wordings: Map<string, number>;
}

export function countPicks(histories: readonly History[]): Map<Question, number> {
  const counts = new Map<Question, number>();
  for (const history of histories)
    for (const { question } of history) counts.set(question, (counts.get(question) ?? 0) + 1);
  return counts;
}

export function catalogueOf(picks: Map<Question, number>): Catalogue {
  const rows = new Map<string, number>();
  const wordings = new Map<string, number>();
  const seen = new Set<string>();
  for (const [{ choices }, count] of picks) {
    for (const { key, wording } of choices) {
      if (count >= LEAST_PICKS && !rows.has(key)) rows.set(key, rows.size);
      if (wording === undefined) continue;
      if (seen.has(wording) && !wordings.has(wording)) wordings.set(wording, wordings.size);
      seen.add(wording);
    }
  }
  return { rows, wordings };
}

/** A question's choices as columns, found in a catalogue. */
export interface Listed {
  rows: number[];
  wordings: number[];
  priors: number[];
  features: Float32Array[];
  /** The features that do not involve the question. */
  texts: Float32Array[];
}

export interface ListedPick {
  question: Listed;
  picked: number;
}

export function lookUp({ choices }: Question, catalogue: Catalogue): Listed {
  const wordings = choices.map(({ wording }) =>
    wording === undefined ? NO_ROW : (catalogue.wordings.get(wording) ?? NO_ROW),
  );
  return {
    rows: choices.map(({ key }) => catalogue.rows.get(key) ?? NO_ROW),
    wordings,
    priors: choices.map(({ prior }) => prior),
    features: choices.map(({ features }) => features),
    texts: choices.map(({ features }) => features.subarray(0, TEXT_WIDTH)),
  };
}
