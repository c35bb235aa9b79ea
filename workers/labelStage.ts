import { messageOf } from '#core/errors';
import type { ModelFile } from '#ml/classifier';
import { liveAdapter } from '#store/adapters';
import { readMeta, writeMeta } from '#store/meta';
import { savePredictions } from '#store/predictions';
import {
  closeTicket,
  dueForLabelling,
  postponeLabelling,
  queueAllThreads,
  retryFailedLabels,
  type LabelTicket,
} from '#store/queues';
import { readRecord, type StoredThread } from '#store/readThread';
import { threadChanged } from '#store/saveThread';
import type { Store } from '#store/store';
import { asModelInput, baseModel, liveModel } from './liveModel';
import type { Stage, StageContext } from './stage';

/** A job of this size takes a fraction of a second, which keeps results flowing and stopping quick. */
const POSTS_PER_JOB = 400;
const THREADS_PER_JOB = 100;
const THREADS_WORTH_A_JOB = 24;
const JOBS_PER_WORKER = 2;
const MOST_JOBS = 16;
const RETRY_MS = 10 * 60_000;
const MODEL_KEY = 'model';

interface Entry {
  ticket: LabelTicket;
  thread: StoredThread;
}

/** Labels queued threads in batches. When the model is not the one that labelled last, it relabels all, behind new work. */
export async function createLabelStage({ store, runner, settings, log }: StageContext): Promise<Stage> {
  const base = await baseModel(settings);
  queueForNewModel(store, base);
  retryFailedLabels(store);
  const underWay = new Set<number>();
  let workers = 1;

  /** Threads for one job: all with the same adapter, and a suspect alone. */
  function nextBatch(now: number, mayGather: boolean): Entry[] {
    const due = dueForLabelling(store, THREADS_PER_JOB + underWay.size, now).filter(
      ({ threadId }) => !underWay.has(threadId),
    );
    if (mayGather && due.length < THREADS_WORTH_A_JOB && !due[0]?.isSuspect) return [];
    const batch: Entry[] = [];
    const adapterOf = ({ forumId }: StoredThread): number | undefined =>
      liveAdapter(store, base.version, forumId)?.id;
    let posts = 0;
    for (const ticket of due) {
      const thread = readRecord(store, ticket.threadId, { textOnly: true });
      if (!thread) continue;
      const [first] = batch;
      if (first && (ticket.isSuspect || first.ticket.isSuspect)) break;
      if (first && first.thread.forumId !== thread.forumId && adapterOf(first.thread) !== adapterOf(thread))
        break;
      batch.push({ ticket, thread });
      if ((posts += thread.posts.length) >= POSTS_PER_JOB) break;
    }
    return batch;
  }

  async function label(batch: Entry[], forumId: number): Promise<void> {
    const { model, blobs, version } = liveModel(store, base, forumId);
    const threads = batch.map(({ thread }) => asModelInput(thread));
    const predictions = await runner
      .run('label', { model, threads }, blobs)
      .catch((error: unknown) => setApart(batch, error));
    store.transaction(() => {
      batch.forEach(({ ticket, thread }, index) => {
        const prediction = predictions[index];
        if (!prediction || !closeTicket(store, 'label_queue', ticket)) return;
        savePredictions(store, thread, prediction, version);
        threadChanged(store, thread.id, Boolean(ticket.isBackground));
      });
    });
    workers = Math.max(1, (await runner.health()).workers);
  }

  /** One thread that the model fails on must not hold up the others. */
  function setApart(batch: Entry[], error: unknown): never[] {
    if (runner.isClosed) throw error;
    for (const { ticket } of batch) {
      if (!ticket.isSuspect) postponeLabelling(store, ticket, Date.now());
      else {
        postponeLabelling(store, ticket, Date.now() + RETRY_MS, messageOf(error));
        log.info({ threadId: ticket.threadId, cause: messageOf(error) }, 'The model failed on a thread');
      }
    }
    return [];
  }

  return {
    name: 'label',
    get concurrency() {
      return Math.min(MOST_JOBS, JOBS_PER_WORKER * workers);
    },
    take(now, mayGather = false) {
      const batch = nextBatch(now, mayGather);
      const [first] = batch;
      if (!first) return undefined;
      for (const { thread } of batch) underWay.add(thread.id);
      return () =>
        label(batch, first.thread.forumId).finally(() =>
          batch.forEach(({ thread }) => underWay.delete(thread.id)),
        );
    },
  };
}

function queueForNewModel(store: Store, { version }: ModelFile): void {
  if (readMeta<string>(store, MODEL_KEY) === version) return;
  store.transaction(() => {
    queueAllThreads(store, 'label_queue');
    writeMeta(store, MODEL_KEY, version);
  });
}
