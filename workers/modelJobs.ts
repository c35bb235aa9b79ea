import { LRUCache } from 'lru-cache';
import type { Thread } from '#core/thread';
import type { Adaptation } from '#ml/adapt';
import type { Classifier, Reason, ThreadPrediction } from '#ml/classifier';
import type { JobContext } from './jobs';

const MODELS_KEPT = 4;

/** The versions of the blobs that make up a model. */
export interface ModelVersions {
  base: string;
  adapter?: string;
}

export async function labelThreads(
  { model, threads }: { model: ModelVersions; threads: Thread[] },
  context: JobContext,
): Promise<ThreadPrediction[]> {
  return (await classifierFor(model, context)).label(threads);
}

export async function explainReply(
  { model, thread, postIndex }: { model: ModelVersions; thread: Thread; postIndex: number },
  context: JobContext,
): Promise<Reason[]> {
  return (await classifierFor(model, context)).explain(thread, postIndex);
}

/** The adapter comes back in base64, since a result is JSON. */
export async function adaptModel(
  { model, threads }: { model: ModelVersions; threads: Thread[] },
  context: JobContext,
): Promise<Omit<Adaptation, 'adapter'> & { adapter: string }> {
  const { adapt } = await import('#ml/adapt');
  const current = model.adapter ? await context.blob(model.adapter) : undefined;
  const adaptation = await adapt(await context.blob(model.base), threads, { current });
  return { ...adaptation, adapter: Buffer.from(adaptation.adapter).toString('base64') };
}

/** Each forum may have an adapter of its own, and opening a model takes longer than labelling a batch. */
const classifiers = new LRUCache<string, Classifier, { model: ModelVersions; job: JobContext }>({
  max: MODELS_KEPT,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: { model, job } }): Promise<Classifier> {
    const { loadClassifier } = await import('#ml/loadClassifier');
    return loadClassifier(
      await job.blob(model.base),
      model.adapter ? await job.blob(model.adapter) : undefined,
    );
  },
});

function classifierFor(model: ModelVersions, job: JobContext): Promise<Classifier> {
  return classifiers.forceFetch(`${model.base}+${model.adapter}`, { context: { model, job } });
}
