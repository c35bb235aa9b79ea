import type { Random } from '../random';
import { NO_ROW, type Catalogue, type Listed, type ListedPick } from './catalogue';
import { addScaled, dotProduct } from '../vectors';
import { randomMatrix, toShortfalls, type Matrix } from './matrix';
import { TEXT_WIDTH } from './question';

export const HIDDEN = 96;
/** A vector's last place holds a 1, which makes the last column of a matrix its bias. */
const WIDTH = HIDDEN + 1;
/** A short history is summed and a long one averaged. They meet at this length. */
const HALF_WEIGHT_PICKS = 40;
const HISTORY_GAIN = 14;
const DROPOUT = 0.5;
/** How often training hides which question it asks about, so that the text alone must do, as for a new thread. */
const ROW_DROPOUT = 0.03;

const NOTHING = new Float32Array(0);

/** The user module: it computes a user's vector from their picks, and keeps nothing about any one user. */
export type HistoryNetwork = Record<
  `${'picked' | 'choice'}${'Rows' | 'Wordings' | 'Text'}` | 'inner',
  Matrix
>;

/** What the network makes of a history. */
export interface Impression {
  pickWeight: number;
  meanFeatures: Float32Array;
  first: Float32Array;
  inner: Float32Array;
  /** Meets a choice's own row. */
  user: Float32Array;
  /** Meets a choice's text. */
  taste: Float32Array;
}

export function newHistoryNetwork({ rows, wordings }: Catalogue, random: Random): HistoryNetwork {
  return {
    pickedRows: randomMatrix(rows.size, HIDDEN, 0.08, random),
    pickedWordings: randomMatrix(wordings.size, HIDDEN, 0.08, random),
    pickedText: randomMatrix(HIDDEN, TEXT_WIDTH + 1, 0.05, random),
    inner: randomMatrix(HIDDEN, WIDTH, 0.08, random),
    choiceRows: randomMatrix(rows.size, WIDTH, 0.01, random),
    choiceWordings: randomMatrix(wordings.size, WIDTH, 0.01, random),
    choiceText: randomMatrix(TEXT_WIDTH, WIDTH, 0, random),
  };
}

/** `kept` scales each unit of the user's vector, for dropout. */
export function readHistory(
  network: HistoryNetwork,
  history: readonly ListedPick[],
  kept?: Float32Array,
): Impression {
  const pickWeight = HISTORY_GAIN / (history.length + HALF_WEIGHT_PICKS);
  const meanFeatures = endingInOne(TEXT_WIDTH);
  const first = endingInOne(HIDDEN);
  for (const { question, picked } of history) {
    addScaled(meanFeatures, question.texts[picked]!, pickWeight);
    addScaled(first, rowOf(network.pickedRows, question.rows[picked]!), pickWeight);
    addScaled(first, rowOf(network.pickedWordings, question.wordings[picked]!), pickWeight);
  }
  for (let unit = 0; unit < HIDDEN; unit++)
    first[unit] = Math.tanh(first[unit]! + dotProduct(meanFeatures, network.pickedText[unit]!));
  const inner = new Float32Array(HIDDEN);
  const user = endingInOne(HIDDEN);
  for (let unit = 0; unit < HIDDEN; unit++) {
    const scale = kept ? kept[unit]! : 1;
    if (scale === 0) continue;
    inner[unit] = Math.max(0, dotProduct(first, network.inner[unit]!));
    user[unit] = scale * (first[unit]! + inner[unit]!);
  }
  const taste = new Float32Array(TEXT_WIDTH);
  for (let at = 0; at < TEXT_WIDTH; at++) taste[at] = dotProduct(user, network.choiceText[at]!);
  return { pickWeight, meanFeatures, first, inner, user, taste };
}

/** What the network adds to each choice's prior. */
export function networkScores(
  network: HistoryNetwork,
  { user, taste }: Impression,
  { rows, wordings, texts }: Listed,
): number[] {
  return rows.map(
    (row, choice) =>
      dotProduct(taste, texts[choice]!) +
      dotProduct(rowOf(network.choiceRows, row), user) +
      dotProduct(rowOf(network.choiceWordings, wordings[choice]!), user),
  );
}

/** The slope of the log-likelihood of a pick, by choice. */
export function shortfallsOf(
  network: HistoryNetwork,
  impression: Impression,
  { question, picked }: ListedPick,
): number[] {
  const scores = networkScores(network, impression, question);
  for (let choice = 0; choice < scores.length; choice++) scores[choice]! += question.priors[choice]!;
  return toShortfalls(scores, picked);
}

/** Back-propagation: adds to `slopes` the slope of the log-likelihood of some of a user's picks, given the others. */
export function addNetworkSlopes(
  network: HistoryNetwork,
  slopes: HistoryNetwork,
  { given, asked }: Record<'given' | 'asked', readonly ListedPick[]>,
  random: Random,
): void {
  const kept = new Float32Array(HIDDEN);
  for (let unit = 0; unit < HIDDEN; unit++) if (random() >= DROPOUT) kept[unit] = 1 / (1 - DROPOUT);
  const impression = readHistory(network, given, kept);
  const { pickWeight, meanFeatures, first, inner, user } = impression;

  const userSlope = new Float32Array(WIDTH);
  const tasteSlope = new Float32Array(TEXT_WIDTH);
  const meet = (table: keyof HistoryNetwork, row: number, slope: number): void => {
    if (row === NO_ROW) return;
    addScaled(userSlope, network[table][row]!, slope);
    addScaled(slopes[table][row]!, user, slope);
  };
  for (const { question, picked } of asked) {
    const rows = random() < ROW_DROPOUT ? question.rows.map(() => NO_ROW) : question.rows;
    shortfallsOf(network, impression, { question: { ...question, rows }, picked }).forEach(
      (shortfall, choice) => {
        addScaled(tasteSlope, question.texts[choice]!, shortfall);
        meet('choiceRows', rows[choice]!, shortfall);
        meet('choiceWordings', question.wordings[choice]!, shortfall);
      },
    );
  }
  tasteSlope.forEach((slope, row) => meet('choiceText', row, slope));

  const firstSlope = new Float32Array(WIDTH);
  for (let unit = 0; unit < HIDDEN; unit++) {
    const slope = userSlope[unit]! * kept[unit]!;
    firstSlope[unit]! += slope;
    if (inner[unit] === 0) continue;
    addScaled(firstSlope, network.inner[unit]!, slope);
    addScaled(slopes.inner[unit]!, first, slope);
  }
  const sumSlope = firstSlope.subarray(0, HIDDEN);
  for (let unit = 0; unit < HIDDEN; unit++) {
    sumSlope[unit]! *= 1 - first[unit]! ** 2;
    addScaled(slopes.pickedText[unit]!, meanFeatures, sumSlope[unit]!);
  }
  for (const { question, picked } of given) {
    const [row, wording] = [question.rows[picked]!, question.wordings[picked]!];
    if (row !== NO_ROW) addScaled(slopes.pickedRows[row]!, sumSlope, pickWeight);
    if (wording !== NO_ROW) addScaled(slopes.pickedWordings[wording]!, sumSlope, pickWeight);
  }
}

function rowOf(table: Matrix, row: number): Float32Array {
  return row === NO_ROW ? NOTHING : table[row]!;
}

function endingInOne(length: number): Float32Array {
  const vector = new Float32Array(length + 1);
  vector[length] = 1;
  return vector;
}
