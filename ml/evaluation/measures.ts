import { ANSWER_THRESHOLD } from '#core/thread';
import { sum } from '../numbers';
import { givenAnswer } from '../training/targets';
import { averagePrecision, isSolutionFirst, type ReplyOutcome, type ThreadOutcome } from './outcomes';

/** A figure, given how many times each thread counts. That lets the bootstrap resample without sorting again. */
export type Measure = (counts: ArrayLike<number>) => number;

interface Point {
  thread: number;
  probability: number;
  truth: number;
}

const CALIBRATION_BINS = 10;

export const MEASURE_TITLES = {
  accuracy: 'accuracy',
  balancedAccuracy: 'balanced accuracy',
  auc: 'AUC',
  calibrationError: 'expected calibration error',
  solutionsKept: 'solutions kept',
  nonAnswersKept: 'non-answers kept',
  solutionFirst: 'solution first on the page',
  solutionCalibrationError: 'calibration error of solution',
  kindAccuracy: 'kind right',
  meanAveragePrecision: 'mean average precision',
};
export type MeasureName = keyof typeof MEASURE_TITLES;

/** A figure is NaN where no label bears on it. Disputed labels count only toward what is kept and the order. */
export function measuresOf(threads: ThreadOutcome[]): Record<MeasureName, Measure> {
  const averageOf = (valuesOf: (thread: ThreadOutcome) => (number | boolean | undefined)[]): Measure => {
    const values = threads.map((thread) =>
      valuesOf(thread)
        .filter((value) => value !== undefined)
        .map(Number),
    );
    const totals = values.map((some) => sum(some));
    return (counts) =>
      sum(totals.map((total, thread) => total * counts[thread]!)) /
      sum(values.map(({ length }, thread) => length * counts[thread]!));
  };
  const share = (among: (reply: ReplyOutcome) => boolean, holds: (reply: ReplyOutcome) => boolean): Measure =>
    averageOf(({ replies }) => replies.filter(among).map(holds));
  const pointsOf = (
    among: (reply: ReplyOutcome) => boolean,
    pointOf: (reply: ReplyOutcome) => [number, boolean],
  ): Point[] =>
    threads
      .flatMap(({ replies }, thread) =>
        replies
          .filter(among)
          .map(pointOf)
          .map(([probability, truth]) => ({ thread, probability, truth: Number(truth) })),
      )
      .sort((a, b) => a.probability - b.probability);

  const isUndisputed = ({ given }: ReplyOutcome): boolean => givenAnswer(given) !== undefined;
  const hasKind = (reply: ReplyOutcome): boolean => isUndisputed(reply) && reply.given.kind !== undefined;
  const isRight = ({ prediction, given }: ReplyOutcome): boolean =>
    prediction.answer >= ANSWER_THRESHOLD === givenAnswer(given);
  const isKept = ({ prediction }: ReplyOutcome): boolean => prediction.isAnswer;
  const answersRight = share(({ given }) => givenAnswer(given) === true, isRight);
  const nonAnswersRight = share(({ given }) => givenAnswer(given) === false, isRight);
  const answers = pointsOf(isUndisputed, ({ prediction, given }) => [
    prediction.answer,
    given.label === 'answer',
  ]);
  const solutions = pointsOf(hasKind, ({ prediction, given }) => [
    prediction.solution,
    given.kind === 'solution',
  ]);
  return {
    accuracy: share(isUndisputed, isRight),
    balancedAccuracy: (counts) => (answersRight(counts) + nonAnswersRight(counts)) / 2,
    auc: (counts) => areaUnderCurve(answers, counts),
    calibrationError: (counts) => calibrationError(answers, counts),
    solutionsKept: share(({ given }) => given.kind === 'solution', isKept),
    nonAnswersKept: share(({ given }) => given.label === 'non-answer', isKept),
    solutionFirst: averageOf((thread) => [isSolutionFirst(thread)]),
    solutionCalibrationError: (counts) => calibrationError(solutions, counts),
    kindAccuracy: share(hasKind, ({ prediction, given }) => prediction.kind === given.kind),
    meanAveragePrecision: averageOf((thread) =>
      thread.replies.some(({ given }) => given.label) ? [averagePrecision(thread)] : [],
    ),
  };
}

/** The chance that an answer outscores a non-answer, a tie counting half. */
function areaUnderCurve(sorted: Point[], counts: ArrayLike<number>): number {
  let [wins, positives, negatives, tiedPositives, tiedNegatives] = [0, 0, 0, 0, 0];
  sorted.forEach(({ thread, probability, truth }, at) => {
    if (truth) tiedPositives += counts[thread]!;
    else tiedNegatives += counts[thread]!;
    if (sorted[at + 1]?.probability === probability) return;
    wins += tiedPositives * (negatives + tiedNegatives / 2);
    positives += tiedPositives;
    negatives += tiedNegatives;
    tiedPositives = tiedNegatives = 0;
  });
  return wins / (positives * negatives);
}

/** How far predicted and observed rates lie apart, averaged over bins of equal width. */
function calibrationError(points: Point[], counts: ArrayLike<number>): number {
  const gaps = new Float64Array(CALIBRATION_BINS);
  let total = 0;
  for (const { thread, probability, truth } of points) {
    gaps[Math.min(CALIBRATION_BINS - 1, Math.floor(probability * CALIBRATION_BINS))]! +=
      counts[thread]! * (probability - truth);
    total += counts[thread]!;
  }
  return sum(gaps.map(Math.abs)) / total;
}
