import type { IndexHealth } from '#core/api/search';
import type { Settings } from '#core/settings';
import type { Store } from '#store/store';
import { readTotals } from '../indexing/statistics';
import { mirrorBacklog } from './mirrorState';

const STATS_TIMEOUT_MS = 5000;

export async function indexHealth(
  store: Store,
  { meilisearch }: Pick<Settings, 'meilisearch'>,
): Promise<IndexHealth> {
  const queued = store.count('SELECT count(*) FROM index_queue');
  const indexed = readTotals(store).documents;
  if (!meilisearch)
    return {
      engine: 'sqlite',
      version: store.value('SELECT sqlite_version()'),
      documents: indexed,
      pending: queued,
    };

  const { apiCodeOf, checkMeilisearch, connectMeilisearch, explainFailure, indexName } =
    await import('./meilisearchClient');
  const health: IndexHealth = { engine: 'meilisearch', documents: 0, pending: queued + mirrorBacklog(store) };
  try {
    health.version = await checkMeilisearch(meilisearch);
    const stats = await connectMeilisearch(meilisearch, STATS_TIMEOUT_MS).index(indexName(store)).getStats();
    // One document is the marker.
    health.documents = Math.max(0, stats.numberOfDocuments - 1);
  } catch (error) {
    if (apiCodeOf(error) !== 'index_not_found') health.problem = explainFailure(error, meilisearch).message;
  }
  if (health.pending === 0 && health.documents < indexed)
    health.problem ??= `Meilisearch holds ${health.documents} of the ${indexed} threads; if it does not refill by itself, reindex.`;
  return health;
}
