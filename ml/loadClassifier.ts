import { ANSWER_THRESHOLD } from '#core/thread';
import { applyAdapter, decodeAdapter } from './adapter';
import type { Classifier, ThreadPrediction } from './classifier';
import { explain } from './explain';
import { decodeModel } from './modelFormat';
import { chunks } from './numbers';
import type { RuntimeName } from './onnxSession';
import { mapScores, openModel, scoreThreads } from './openModel';
import { predictionOf } from './scores';

/** Signals alone are a weak judge, and a reply that is dropped can never be found, so doubt keeps it. */
const KEPT_ANSWER_IN_OTHER_LANGUAGES = 0.25;
/** Bounds the memory that tokens take, however many threads are given. */
const THREADS_AT_ONCE = 64;

/** Opens a model's bytes, with what `adapt` learned on top of them if given. */
export async function loadClassifier(
  bytes: Uint8Array,
  adapter?: Uint8Array,
  runtime?: RuntimeName,
): Promise<Classifier> {
  const scorers = await openModel(decodeModel(bytes), runtime);
  if (adapter) {
    const { weights } = decodeAdapter(adapter, bytes);
    scorers.english = mapScores(scorers.english, (scores) => applyAdapter(weights, scores));
  }
  return {
    async label(threads) {
      const predictions: ThreadPrediction[] = [];
      for (const some of chunks(threads, THREADS_AT_ONCE)) {
        for (const { replies, isEnglish } of await scoreThreads(scorers, some)) {
          const threshold = isEnglish ? ANSWER_THRESHOLD : KEPT_ANSWER_IN_OTHER_LANGUAGES;
          predictions.push({ replies: replies.map((scores) => predictionOf(scores, threshold)), isEnglish });
        }
      }
      return predictions;
    },
    explain: (thread, postIndex) => explain(scorers, thread, postIndex),
  };
}
