import type { Thread } from '#core/thread';
import type { Reason } from '#ml/classifier';
import { readRecord, type StoredThread } from '#store/readThread';
import { asModelInput, baseModel, liveModel } from '#workers/liveModel';
import type { ServiceContext } from './context';

/** Gives threads that are not stored, such as a preview's, a prediction on each reply. */
export async function labelThreads(
  { store, settings, pipeline }: ServiceContext,
  threads: readonly Thread[],
): Promise<Thread[]> {
  const { model, blobs } = liveModel(store, await baseModel(settings), null);
  const predictions = await pipeline.local.run('label', { model, threads: threads.map(asModelInput) }, blobs);
  return threads.map((thread, threadIndex) => ({
    ...thread,
    posts: thread.posts.map((post, index) => ({
      ...post,
      prediction: predictions[threadIndex]?.replies[index - 1],
    })),
  }));
}

/** What moved the model's prediction for the post at `postIndex` of a thread that the caller may read. */
export async function explainPost(
  { store, settings, pipeline }: ServiceContext,
  thread: StoredThread,
  postIndex: number,
): Promise<Reason[]> {
  // The model read the hidden posts too, and the reasons must be those of the prediction that is shown.
  const record = readRecord(store, thread.id, { textOnly: true });
  const recordIndex = record?.posts.findIndex(({ rowId }) => rowId === thread.posts[postIndex]?.rowId) ?? -1;
  if (!record || recordIndex < 1) return [];
  const { model, blobs } = liveModel(store, await baseModel(settings), thread.forumId);
  return pipeline.local.run(
    'explain',
    { model, thread: asModelInput(record), postIndex: recordIndex },
    blobs,
  );
}
