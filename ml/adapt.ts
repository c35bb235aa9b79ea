import { UnburyError } from '#core/errors';
import type { Thread, Verdict } from '#core/thread';
import { applyAdapter, encodeAdapter } from './adapter';
import { versionOf } from './modelFile';
import { decodeModel } from './modelFormat';
import { mean, range, sigmoid } from './numbers';
import { openModel, scoreThreads } from './openModel';
import { seededRandom, shuffled } from './random';
import type { Scores } from './scores';
import { fitAdapter, type Example } from './training/fitAdapter';

export interface VerdictFigures {
  /** The share of verdicts on the right side of 0.5. */
  accuracy: number;
  /** Lower is better. It also counts how sure the model was. */
  logLoss: number;
}

export interface Adaptation {
  /** For `loadClassifier`, with the same model. */
  adapter: Uint8Array;
  /** How many verdicts were used. */
  verdicts: number;
  /** The model without any adapter. */
  before: VerdictFigures;
  /** Each verdict is judged by an adapter that was trained without its thread. */
  after: VerdictFigures;
  isBetter: boolean;
}

export const LEAST_VERDICTS = 30;
const FOLDS = 5;

/** Outdated and spam say nothing of whether a reply tries to answer. */
const TRUTHS: Partial<Record<Verdict, number>> = { answer: 1, solution: 1, 'non-answer': 0 };

/** Learns a dense layer on a frozen model from the verdicts on some threads. It needs no native TensorFlow. */
export async function adapt(model: Uint8Array, threads: readonly Thread[], seed = 1): Promise<Adaptation> {
  const judged = threads.filter(({ posts }) =>
    posts.slice(1).some(({ verdict }) => verdict && verdict in TRUTHS),
  );
  const scored = await scoreThreads(await openModel(decodeModel(model)), judged);
  const examplesByThread = shuffled(
    scored.flatMap(({ replies, isEnglish }, at) => (isEnglish ? [examplesOf(judged[at]!, replies)] : [])),
    seededRandom(seed),
  );
  const verdicts = examplesByThread.flat().filter(hasVerdict);
  if (verdicts.length < LEAST_VERDICTS || examplesByThread.length < FOLDS) {
    throw new UnburyError(
      'invalid',
      `Learning needs ${LEAST_VERDICTS} verdicts of answer, solution or non-answer across ${FOLDS} English threads, and there are ${verdicts.length} across ${examplesByThread.length}; review more replies first.`,
    );
  }
  const heldOut = range(FOLDS).flatMap((fold) => {
    const weights = fitAdapter(examplesByThread.filter((_, at) => at % FOLDS !== fold).flat());
    const unseen = examplesByThread.filter((_, at) => at % FOLDS === fold).flat();
    return unseen
      .filter(hasVerdict)
      .map(({ scores, truth }) => ({ scores: applyAdapter(weights, scores), truth }));
  });
  const before = figuresOf(verdicts);
  const after = figuresOf(heldOut);
  return {
    adapter: encodeAdapter({ base: versionOf(model), weights: fitAdapter(examplesByThread.flat()) }),
    verdicts: verdicts.length,
    before,
    after,
    isBetter: after.logLoss < before.logLoss && after.accuracy >= before.accuracy,
  };
}

function examplesOf({ posts }: Thread, replies: Scores[]): Example[] {
  return replies.flatMap((scores, at) => {
    const { verdict } = posts[at + 1]!;
    return verdict && !(verdict in TRUTHS) ? [] : { scores, truth: verdict && TRUTHS[verdict] };
  });
}

function hasVerdict(example: Example): example is Required<Example> {
  return example.truth !== undefined;
}

function figuresOf(verdicts: Required<Example>[]): VerdictFigures {
  const margins = verdicts.map(({ scores, truth }) => (truth ? scores.answer : -scores.answer));
  return {
    accuracy: mean(margins.map((margin) => Number(margin > 0))),
    logLoss: mean(margins.map((margin) => -Math.log(sigmoid(margin)))),
  };
}
