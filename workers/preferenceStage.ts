import { versionOf } from '#ml/modelFile';
import { ballotOf } from '#search/forYou/choices';
import { readMeta, writeMeta } from '#store/meta';
import { livePreferenceWeights, replacePreferenceModel, threadsWithChoiceAfter } from '#store/preferences';
import { readRecord } from '#store/readThread';
import { lastVoteId } from '#store/votes';
import { ensureVectors, gatherExamples, THREADS_AT_ONCE } from './preferenceExamples';
import type { Stage, StageContext } from './stage';

const IDLE_MS = 2000;
/** Threads whose answers have changed are found by going over all of them again. */
const SWEEP_MS = 24 * 3_600_000;
/** Training is due after this many new votes, and once there are many, after a tenth more. */
const NEW_VOTES = { least: 100, most: 2000, share: 0.1 };
const LEAST_HELD_OUT_PICKS = 15;
const SWEEP_KEY = 'textVectorSweep';
const TRAINED_KEY = 'preferencesTrainedAtVote';

interface Sweep {
  startedAt: number;
  afterThread: number;
}

/** Encodes answers ahead of need, and retrains the model behind For you. Until someone votes, it does nothing. */
export function createPreferenceStage(context: StageContext): Stage {
  const { store, runner, log } = context;
  let idleUntil = 0;

  async function encode(threadIds: number[], { startedAt }: Sweep): Promise<void> {
    const threads = threadIds.flatMap((id) => readRecord(store, id, { textOnly: true }) ?? []);
    await ensureVectors(
      context,
      threads.map((thread) => ballotOf(thread)),
    );
    writeMeta(store, SWEEP_KEY, { startedAt, afterThread: threadIds.at(-1) });
  }

  async function retrain(voteId: number): Promise<void> {
    const examples = await gatherExamples(context);
    if (examples.picks.filter(({ isHeldOut }) => isHeldOut).length < LEAST_HELD_OUT_PICKS)
      return writeMeta(store, TRAINED_KEY, voteId);
    const bytes = livePreferenceWeights(store);
    const blobs = bytes ? [{ version: versionOf(bytes), bytes }] : [];
    const { losses, weights } = await runner.run(
      'retrainPreferences',
      { examples, live: blobs[0]?.version },
      blobs,
    );
    store.transaction(() => {
      if (weights) replacePreferenceModel(store, Buffer.from(weights, 'base64'));
      writeMeta(store, TRAINED_KEY, voteId);
    });
    log.info(
      { picks: examples.picks.length, losses, isReplaced: Boolean(weights) },
      'The For you model was retrained',
    );
  }

  return {
    name: 'preferences',
    concurrency: 1,
    take(now) {
      if (now < idleUntil) return undefined;
      const voteId = lastVoteId(store);
      if (voteId > 0) {
        const trainedAt = readMeta<number>(store, TRAINED_KEY) ?? 0;
        const { least, most, share } = NEW_VOTES;
        if (voteId - trainedAt >= Math.min(most, Math.max(least, share * trainedAt)))
          return () => retrain(voteId);
        const last = readMeta<Sweep>(store, SWEEP_KEY);
        const sweep = last && now - last.startedAt < SWEEP_MS ? last : { startedAt: now, afterThread: 0 };
        const threadIds = threadsWithChoiceAfter(store, sweep.afterThread, THREADS_AT_ONCE);
        if (threadIds.length > 0) return () => encode(threadIds, sweep);
      }
      idleUntil = now + IDLE_MS;
      return undefined;
    },
  };
}
