import type { ReportProgress } from '#core/progress';
import type { Thread } from '#core/thread';
import type { ModelName } from './modelFile';
import { encodeModel } from './modelFormat';
import { groupBy } from './numbers';
import { openScorer } from './openModel';
import { passagesOf } from './passage';
import { seededRandom, shuffled } from './random';
import { trainThreadModel } from './reader/trainThreadModel';
import { buildVocabulary } from './reader/vocabulary';
import { fitSignalsOnly } from './signalsOnly';
import { loadGlove } from './tools/glove';
import { loadTensorflow } from './tools/tensorflow';
import { calibrate } from './training/calibrate';

export interface TrainOptions {
  model: ModelName;
  seed: number;
  report: ReportProgress;
}

export async function trainModel(threads: Thread[], options: TrainOptions): Promise<Uint8Array> {
  const random = seededRandom(options.seed);
  const all = shuffled(threads, random);
  const heldOut = all.splice(0, Math.floor(all.length * 0.05));
  const passages = all.flatMap(passagesOf);
  const vocabulary = buildVocabulary(
    [...groupBy(all, ({ forum }) => forum).values()].map((some) => some.flatMap(passagesOf)),
    loadGlove(),
  );
  const scorer = trainThreadModel({ tf: loadTensorflow(1), vocabulary, random }, passages, options.report);
  const calibration = await calibrate(await openScorer(scorer), heldOut.flatMap(passagesOf), true);
  return encodeModel({
    scorer,
    calibration,
    knowsKinds: true,
    signalsOnly: fitSignalsOnly(passages, random),
  });
}
