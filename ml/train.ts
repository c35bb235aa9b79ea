import { UnburyError } from '#core/errors';
import type { ReportProgress } from '#core/progress';
import type { Thread } from '#core/thread';
import type { ModelName } from './modelFile';
import { encodeModel, type ScorerData } from './modelFormat';
import { openScorer } from './openModel';
import { trainNgrams } from './paper/ngramModel';
import { trainRecurrent } from './paper/trainRecurrent';
import { passagesOf } from './passage';
import { seededRandom, shuffled, type Random } from './random';
import { trainThreadModel } from './reader/trainThreadModel';
import { fitSignalsOnly } from './signalsOnly';
import { loadTensorflow } from './tools/tensorflow';
import { calibrate } from './training/calibrate';
import { givenAnswer } from './training/targets';

export interface TrainOptions {
  model: ModelName;
  seed: number;
  cores?: number;
  /** For the paper's models. */
  tMax?: number;
  readsQuestion?: boolean;
  report: ReportProgress;
}

const LEAST_OF_EACH_LABEL = 10;
/** The share of labelled threads that is kept out of training, to calibrate on. */
const CALIBRATION_SHARE = 0.05;
/** The paper's best for its RNN; the LSTM remembers more. */
const T_MAX = { rnn: 5, lstm: 50 };

const isLabelled = ({ posts }: Thread): boolean =>
  posts.slice(1).some((post) => givenAnswer(post) !== undefined);

/** Trains any of the models, and gives the bytes of its file. The neural ones need `restartForTensorflow` first. */
export async function trainModel(threads: readonly Thread[], options: TrainOptions): Promise<Uint8Array> {
  const replies = threads.flatMap(({ posts }) => posts.slice(1));
  const [answers = 0, nonAnswers = 0] = [true, false].map(
    (side) => replies.filter((post) => givenAnswer(post) === side).length,
  );
  if (Math.min(answers, nonAnswers) < LEAST_OF_EACH_LABEL) {
    throw new UnburyError(
      'invalid',
      `Training needs ${LEAST_OF_EACH_LABEL} answers and ${LEAST_OF_EACH_LABEL} non-answers, and there are ${answers} and ${nonAnswers}; set "label" on more replies.`,
    );
  }
  const random = seededRandom(options.seed);
  const labelled = shuffled(threads.filter(isLabelled), random);
  const heldOut = labelled.splice(0, Math.floor(labelled.length * CALIBRATION_SHARE));
  const scorer = trainScorer(
    labelled,
    threads.filter((thread) => !isLabelled(thread)),
    options,
    random,
  );
  const knowsKinds = scorer.type === 'thread' && replies.some(({ kind }) => kind === 'solution');
  return encodeModel({
    scorer,
    calibration: await calibrate(await openScorer(scorer), heldOut.flatMap(passagesOf), knowsKinds),
    knowsKinds,
    signalsOnly: fitSignalsOnly(labelled.flatMap(passagesOf), random),
  });
}

function trainScorer(
  labelled: Thread[],
  unlabelled: Thread[],
  options: TrainOptions,
  random: Random,
): ScorerData {
  const { model, cores = 1, readsQuestion = false, report } = options;
  const onProgress = (done: number, total: number): void => report({ task: 'Training', done, total });
  switch (model) {
    case 'thread':
      return trainThreadModel(loadTensorflow(cores), labelled, unlabelled, random, report);
    case 'rnn':
    case 'lstm': {
      const recurrent = {
        cell: model,
        tMax: options.tMax ?? T_MAX[model],
        readsQuestion,
        onIteration: onProgress,
      };
      return trainRecurrent(loadTensorflow(cores), labelled.flatMap(passagesOf), recurrent, random);
    }
    case 'logistic':
    case 'svm':
      return trainNgrams(
        labelled.flatMap(passagesOf),
        { loss: model, readsQuestion, onEpoch: onProgress },
        random,
      );
  }
}
