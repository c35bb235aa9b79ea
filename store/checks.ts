import type { Store } from './store';
import { THREAD_AUDIENCE } from './visibility';

/** What SQLite finds wrong with the file, if anything. */
export function damageIn(store: Store): string | undefined {
  const verdict = String(store.db.pragma('quick_check(1)', { simple: true }));
  return verdict === 'ok' ? undefined : verdict.replace(/\s+/g, ' ');
}

/** The number of threads that the index has wrong although no work is queued for them. */
export function indexDrift(store: Store): number {
  return store.count(
    `WITH wanted AS (
       SELECT id, (${THREAD_AUDIENCE}) = 'admins' AS is_private, answer_count FROM threads
       WHERE NOT is_hidden AND (${THREAD_AUDIENCE}) <> 'nobody'
     ), indexed AS (SELECT thread_id AS id, is_private, answer_count FROM search_documents)
     SELECT count(DISTINCT id) FROM (
       SELECT * FROM (SELECT * FROM wanted EXCEPT SELECT * FROM indexed) UNION ALL SELECT * FROM (SELECT * FROM indexed EXCEPT SELECT * FROM wanted)
     ) WHERE id NOT IN (SELECT thread_id FROM index_queue) AND id NOT IN (SELECT thread_id FROM label_queue)`,
  );
}
