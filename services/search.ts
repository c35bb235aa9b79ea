import { availableParallelism } from 'node:os';
import type {
  IndexHealth,
  Overview,
  SearchRequest,
  SearchResponse,
  Suggestions,
  WeakQuery,
} from '#core/api/search';
import type { ThreadView } from '#core/api/thread';
import { messageOf } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { indexHealth } from '#search/engines/health';
import { SearchCounts } from '#search/searchCounts';
import { SearchPool } from '#search/searchPool';
import { recordAction } from '#store/audit';
import { queueAllThreads } from '#store/queues';
import type { ServiceContext } from './context';

const MOST_THREADS = 4;
/** A search mostly waits when Meilisearch finds its candidates. */
const SEARCHES_PER_THREAD = { sqlite: 1, meilisearch: 4 };
const FLUSH_MS = 10_000;
const LISTED_QUERIES = 50;

export interface SearchService {
  search(viewer: Viewer, request: SearchRequest): Promise<SearchResponse>;
  suggest(viewer: Viewer, text: string): Promise<Suggestions>;
  overview(viewer: Viewer): Promise<Overview>;
  related(viewer: Viewer, threadId: number): Promise<ThreadView['related']>;
  health(viewer: Viewer): Promise<IndexHealth>;
  /** Indexes every thread again in the background. Each replaces its old self, so search keeps answering. */
  reindex(viewer: Viewer): void;
  weakQueries(viewer: Viewer): WeakQuery[];
  close(): Promise<void>;
}

export function createSearchService({ settings, store, log, pipeline }: ServiceContext): SearchService {
  const pool = new SearchPool(
    { settings, readonly: true },
    {
      threads: Math.min(MOST_THREADS, availableParallelism()),
      callsPerThread: SEARCHES_PER_THREAD[settings.meilisearch ? 'meilisearch' : 'sqlite'],
    },
  );
  const counts = new SearchCounts(store);
  const flush = (): void => {
    try {
      counts.flush();
    } catch (error) {
      log.warn({ cause: messageOf(error) }, 'The counts of searches could not be saved');
    }
  };
  const timer = setInterval(flush, FLUSH_MS).unref();
  // Only the role decides what a search finds, and it alone crosses to the threads.
  const anonymous = ({ role }: Viewer): Viewer => ({ role });

  return {
    async search(viewer, request) {
      const searched = await pool.call('search', anonymous(viewer), request);
      // Feeds sort by date, and their polling says nothing of what people look for.
      if (request.sort !== 'newest') counts.add(request.q, searched);
      return searched.response;
    },
    suggest: (viewer, text) => pool.call('suggest', anonymous(viewer), text),
    overview: (viewer) => pool.call('overview', anonymous(viewer)),
    related: (viewer, threadId) => pool.call('related', anonymous(viewer), threadId),
    async health(viewer) {
      requireRole(viewer, 'admin');
      return await indexHealth(store, settings);
    },
    reindex(viewer) {
      requireRole(viewer, 'admin');
      store.transaction(() => {
        queueAllThreads(store, 'index_queue');
        recordAction(store, viewer, { action: 'reindex', summary: 'started a reindex' });
      });
      pipeline.wake();
    },
    weakQueries(viewer) {
      requireRole(viewer, 'admin');
      return counts.weakQueries(LISTED_QUERIES);
    },
    async close() {
      clearInterval(timer);
      flush();
      await pool.close();
    },
  };
}
