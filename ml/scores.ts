import { ANSWER_THRESHOLD, KINDS, type Kind, type Prediction } from '#core/thread';
import type { Calibration } from './modelFormat';
import { logSumExp, sigmoid } from './numbers';
import type { Passage } from './passage';
import { isAnswerKind } from './training/targets';

/** What a model makes of one reply. */
export interface Scores {
  /** The log-odds that it is an answer. */
  answer: number;
  /** The log-odds that it is the fix, if it is an answer. */
  solution: number;
  /** The likeliest kind, if it is not an answer. */
  otherKind: Kind;
  /** The model's last hidden layer, on which moderators' verdicts can train. */
  summary: ArrayLike<number>;
}

/** What every model is behind: scores for each post of each passage, in order. Only judged posts' are used. */
export type Scorer = (passages: Passage[]) => Promise<Scores[][]>;

/** Log-odds for a model that cannot tell a fix from any other answer. */
export const NEVER = -20;

/** A reply is kept from this solution probability up even below the answer threshold: losing a fix costs more. */
const KEPT_FIX = 0.15;

const OTHER_KINDS = KINDS.filter((kind) => !isAnswerKind(kind));

/** From a logit for each kind. The two kinds of answer come first. */
export function scoresOfKinds(
  [solution = 0, attempt = 0, ...others]: number[],
  summary: ArrayLike<number> = [],
): Scores {
  return {
    answer: logSumExp([solution, attempt]) - logSumExp(others),
    solution: solution - attempt,
    otherKind: OTHER_KINDS[others.indexOf(Math.max(...others))]!,
    summary,
  };
}

export function scoresOfAnswer(answer: number): Scores {
  return { answer, solution: NEVER, otherKind: 'other', summary: [] };
}

export function calibrated(scores: Scores, { answer, solution }: Calibration): Scores {
  return {
    ...scores,
    answer: scores.answer * answer[0] + answer[1],
    solution: scores.solution * solution[0] + solution[1],
  };
}

const rounded = (probability: number): number => Math.round(probability * 1e4) / 1e4;

export function predictionOf(scores: Scores, keptAnswer = ANSWER_THRESHOLD): Prediction {
  const answer = rounded(sigmoid(scores.answer));
  const solution = rounded(answer * sigmoid(scores.solution));
  const isAnswer = answer >= keptAnswer || solution >= KEPT_FIX;
  const answerKind = scores.solution >= 0 ? 'solution' : 'attempt';
  return { answer, solution, kind: isAnswer ? answerKind : scores.otherKind, isAnswer };
}
