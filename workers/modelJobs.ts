import type { Thread } from '#core/thread';
import type { Classifier, Reason, ThreadPrediction } from '#ml/classifier';
import type { JobContext } from './jobs';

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

function classifierFor(model: ModelVersions, context: JobContext): Promise<Classifier> {
  return Promise.reject(new Error(`${model.base} ${typeof context}`));
}
