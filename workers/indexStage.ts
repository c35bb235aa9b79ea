import { changesAfter, readMirrorState } from '#search/engines/mirrorState';
import { INDEX_FORMAT } from '#search/indexing/document';
import type { Skipped } from '#search/indexing/writeIndex';
import { SearchPool } from '#search/searchPool';
import { readMeta, writeMeta } from '#store/meta';
import { dueForIndexing, queueAllThreads } from '#store/queues';
import type { Stage, StageContext } from './stage';

/** Few enough that the write lock is held for some tens of milliseconds. */
const BATCH_THREADS = 100;
/** How soon a Meilisearch that was stopped or wiped is noticed. */
const CHECK_MS = 1000;
/** Each update costs Meilisearch much, so fewer changes wait for the next check. Searches see them meanwhile. */
const WORTH_SENDING = 100;
const FORMAT_KEY = 'search.format';

/** The stage that keeps the built-in index equal to the record and, if Meilisearch is set, the one that keeps that equal to it. */
export function createIndexStages({ store, settings, log }: StageContext): Stage[] {
  if (readMeta(store, FORMAT_KEY) !== INDEX_FORMAT) {
    store.transaction(() => {
      queueAllThreads(store, 'index_queue');
      writeMeta(store, FORMAT_KEY, INDEX_FORMAT);
    });
  }
  const pool = new SearchPool({ settings, readonly: false }, { threads: 1, callsPerThread: 2 });
  const report = (skipped: Skipped[]): void =>
    skipped.forEach((thread) => log.warn(thread, 'A thread could not be indexed'));
  const close = (): Promise<void> => pool.close();

  const index: Stage = {
    name: 'index',
    concurrency: 1,
    take(_now, mayGather) {
      const tickets = dueForIndexing(store, BATCH_THREADS);
      return tickets.length >= (mayGather ? BATCH_THREADS : 1)
        ? () => pool.call('index', tickets).then(report)
        : undefined;
    },
    close,
  };
  const server = settings.meilisearch;
  if (!server) return [index];

  let checkAt = 0;
  const mirror: Stage = {
    name: 'meilisearch',
    concurrency: 1,
    take(now) {
      const waiting = changesAfter(store, readMirrorState(store)?.revision ?? 0, WORTH_SENDING).length;
      if (now < checkAt && waiting < WORTH_SENDING) return undefined;
      return async () => {
        report(await pool.call('mirror', server));
        checkAt = Date.now() + CHECK_MS;
      };
    },
    close,
  };
  return [index, mirror];
}
