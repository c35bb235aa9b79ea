import type { Store } from './store';

/** A fix that the model is this sure of counts as confirmed: it is that sure only when the asker says so. */
export const CONFIRMED_FIX = 0.8;

/** By a post's row. */
export function readTextVectors(store: Store, postRowIds: readonly number[]): Map<number, Int8Array> {
  const rows = store.all<{ rowId: number; vector: Buffer }>(
    'SELECT post_id AS rowId, vector FROM json_each(?) JOIN text_vectors ON post_id = value',
    JSON.stringify(postRowIds),
  );
  return new Map(
    rows.map(({ rowId, vector }) => [rowId, new Int8Array(vector.buffer, vector.byteOffset, vector.length)]),
  );
}

/** Does nothing if the post has changed since it was read. */
export function saveTextVector(
  store: Store,
  { rowId, text }: { rowId: number; text: string },
  vector: Int8Array,
): void {
  store.run(
    'INSERT OR REPLACE INTO text_vectors SELECT id, ? FROM posts WHERE id = ? AND text = ?',
    vector,
    rowId,
    text,
  );
}

/** The next threads in which there is a choice. They stop short of the first that waits for its first labels. */
export function threadsWithChoiceAfter(store: Store, after: number, limit: number): number[] {
  return store.column(
    `SELECT id FROM threads WHERE id > ? AND answer_count > 1 AND id < coalesce(
       (SELECT min(thread_id) FROM label_queue WHERE thread_id > ? AND NOT is_background AND failure IS NULL), 1e18
     ) ORDER BY id LIMIT ?`,
    ...[after, after, limit],
  );
}

/** Of the newest threads with a choice, those in which one reply was accepted or confirmed. */
export function threadsWithFix(store: Store, { among, limit }: { among: number; limit: number }): number[] {
  return store.column(
    `SELECT id FROM (SELECT id FROM threads WHERE answer_count > 1 ORDER BY id DESC LIMIT ?) AS newest WHERE EXISTS (
       SELECT 1 FROM posts LEFT JOIN predictions ON predictions.post_id = posts.id
       WHERE thread_id = newest.id AND (accepted OR posts.kind = 'solution' OR solution >= ?)
     ) LIMIT ?`,
    ...[among, CONFIRMED_FIX, limit],
  );
}

/** Threads with two or three answers in these forums: those that have been voted in lately, then the newest. */
export function threadsToAskAbout(store: Store, forumIds: readonly number[], limit: number): number[] {
  const fits = 'answer_count IN (2, 3) AND is_english AND forum_id IN (SELECT value FROM json_each(:forums))';
  const parameters = { forums: JSON.stringify(forumIds), limit };
  const voted = store.column<number>(
    `SELECT threads.id FROM (SELECT post_id FROM votes ORDER BY id DESC LIMIT 10 * :limit)
       JOIN posts ON posts.id = post_id JOIN threads ON threads.id = thread_id
     WHERE ${fits} GROUP BY threads.id ORDER BY count(*) DESC LIMIT :limit / 4`,
    parameters,
  );
  const newest = store.column<number>(
    `SELECT id FROM threads WHERE ${fits} ORDER BY id DESC LIMIT :limit`,
    parameters,
  );
  return [...new Set([...voted, ...newest])];
}

/** 0 until a model has been trained. */
export function livePreferenceModelId(store: Store): number {
  return store.count('SELECT max(id) FROM preference_models');
}

export function livePreferenceWeights(store: Store): Uint8Array | undefined {
  return store.value('SELECT weights FROM preference_models');
}

export function replacePreferenceModel(store: Store, weights: Uint8Array): void {
  store.run(
    'DELETE FROM preference_models WHERE id < ?',
    store.insert('INSERT INTO preference_models (weights) VALUES (?)', weights),
  );
}
