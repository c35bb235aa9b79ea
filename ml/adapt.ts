import { UnburyError } from '#core/errors';
import type { Thread, Verdict } from '#core/thread';
import { applyAdapter, decodeAdapter, encodeAdapter } from './adapter';
import { versionOf } from './modelFile';
import { decodeModel } from './modelFormat';
import { mean, range, sigmoid } from './numbers';
import { openModel, scoreThreads } from './openModel';
import { hashText } from './random';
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
  /** The model as it is now. */
  before: VerdictFigures;
  after: VerdictFigures;
  isBetter: boolean;
}

const LEAST_VERDICTS = 30;
const LEAST_THREADS = 10;
/** On verdicts of one side alone, a model that says the same of every reply would pass for better. */
const LEAST_OF_EACH_SIDE = 5;
const FOLDS = 5;

/** Outdated and spam say nothing of whether a reply tries to answer. */
const TRUTHS: Partial<Record<Verdict, number>> = { answer: 1, solution: 1, 'non-answer': 0 };

export interface AdaptOptions {
  /** The adapter that is live now, which the new one must beat. */
  current?: Uint8Array;
}

/**
 * Learns a dense layer on a frozen model from the verdicts on some threads, with no native TensorFlow and no
 * randomness. Old and new are each judged on every verdict by weights that were trained without its thread.
 */
export async function adapt(
  model: Uint8Array,
  threads: readonly Thread[],
  { current }: AdaptOptions = {},
): Promise<Adaptation> {
  const judged = threads.filter(({ posts }) =>
    posts.slice(1).some(({ verdict }) => verdict && verdict in TRUTHS),
  );
  const scored = await scoreThreads(await openModel(decodeModel(model)), judged);
  const english = judged.flatMap((thread, at) =>
    // By address, so that a thread stays in its fold from one round to the next.
    scored[at]!.isEnglish
      ? { fold: (hashText(thread.url) >>> 0) % FOLDS, examples: examplesOf(thread, scored[at]!.replies) }
      : [],
  );
  const verdicts = english.flatMap(({ fold, examples }) =>
    examples.filter(hasVerdict).map((example) => ({ ...example, fold })),
  );
  if (verdicts.length < LEAST_VERDICTS || english.length < LEAST_THREADS) {
    throw new UnburyError(
      'invalid',
      `Learning needs ${LEAST_VERDICTS} verdicts of answer, solution or non-answer across ${LEAST_THREADS} English threads, and there are ${verdicts.length} across ${english.length}; review more replies first.`,
    );
  }
  const answers = verdicts.filter(({ truth }) => truth === 1).length;
  if (Math.min(answers, verdicts.length - answers) < LEAST_OF_EACH_SIDE) {
    throw new UnburyError(
      'invalid',
      `Learning needs ${LEAST_OF_EACH_SIDE} verdicts on each side, and there are ${answers} of answer or solution and ${verdicts.length - answers} of non-answer; review more replies first.`,
    );
  }
  const fitWithout = (left?: number): number[] =>
    fitAdapter(english.flatMap(({ fold, examples }) => (fold === left ? [] : examples)));
  const figuresWith = (folds: number[][]): VerdictFigures =>
    figuresOf(
      verdicts.map(({ scores, truth, fold }) => ({ scores: applyAdapter(folds[fold]!, scores), truth })),
    );
  const folds = range(FOLDS).map(fitWithout);
  const before = current ? figuresWith(decodeAdapter(current, model).folds) : figuresOf(verdicts);
  const after = figuresWith(folds);
  return {
    adapter: encodeAdapter({ base: versionOf(model), weights: fitWithout(), folds }),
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
