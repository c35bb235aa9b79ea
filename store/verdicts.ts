import type { Verdict } from '#core/thread';
import type { Viewer } from '#core/viewer';
import type { Store } from './store';
import { threadIsVisibleTo } from './visibility';

export interface StoredVerdict {
  verdict: Verdict;
  isStale: number;
}

export function readVerdict(store: Store, postRowId: number): StoredVerdict | undefined {
  return store.get('SELECT verdict, is_stale AS isStale FROM verdicts WHERE post_id = ?', postRowId);
}

export function writeVerdict(store: Store, postRowId: number, stored: StoredVerdict | undefined): void {
  if (stored)
    store.run('INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)', postRowId, stored.verdict, stored.isStale);
  else store.run('DELETE FROM verdicts WHERE post_id = ?', postRowId);
}

export interface ListedVerdict extends StoredVerdict {
  postRowId: number;
  threadId: number;
  postId: string;
}

export function listVerdicts(store: Store, viewer: Viewer, before: number, limit: number): ListedVerdict[] {
  return store.all(
    `SELECT post_id AS postRowId, thread_id AS threadId, posts.key AS postId, verdict, is_stale AS isStale
     FROM verdicts CROSS JOIN posts ON posts.id = post_id JOIN threads ON threads.id = thread_id
     WHERE post_id < ? AND NOT posts.is_gone AND ${threadIsVisibleTo(store, viewer)} ORDER BY post_id DESC LIMIT ?`,
    before,
    limit,
  );
}

/** Each thread that has verdicts, with how many of them a model can learn from. */
export function threadsWithVerdicts(
  store: Store,
  viewer: Viewer,
  forumId: number | null,
): { threadId: number; forumId: number; verdicts: number }[] {
  return store.all(
    `SELECT thread_id AS threadId, forum_id AS forumId, count(*) AS verdicts
     FROM verdicts CROSS JOIN posts ON posts.id = post_id JOIN threads ON threads.id = thread_id
     WHERE verdict NOT IN ('outdated', 'spam') AND NOT posts.is_gone AND (@forumId IS NULL OR forum_id = @forumId)
       AND ${threadIsVisibleTo(store, viewer)}
     GROUP BY thread_id ORDER BY thread_id`,
    { forumId },
  );
}

export function addReport(store: Store, postRowId: number, reporter: string): void {
  store.run('INSERT OR IGNORE INTO reports (post_id, reporter) VALUES (?, ?)', postRowId, reporter);
}

export function closeReports(store: Store, postRowId: number, actionId: number): void {
  store.run('UPDATE reports SET closed_by = ? WHERE post_id = ? AND closed_by IS NULL', actionId, postRowId);
}

export function reopenReports(store: Store, postRowId: number, actionId: number): void {
  store.run('UPDATE reports SET closed_by = NULL WHERE post_id = ? AND closed_by = ?', postRowId, actionId);
}

export function setSkipped(store: Store, postRowId: number, moderator: string, isSkipped: boolean): void {
  if (isSkipped) store.run('INSERT OR REPLACE INTO skips VALUES (?, ?, ?)', postRowId, moderator, Date.now());
  else store.run('DELETE FROM skips WHERE post_id = ? AND moderator = ?', postRowId, moderator);
}
