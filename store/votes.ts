import type { PersonalData } from '#core/api/forYou';
import type { Viewer } from '#core/viewer';
import type { Store } from './store';
import { threadIsVisibleTo } from './visibility';

export interface StoredVote {
  id: number;
  personId: number;
  threadId: number;
  postRowId: number;
  isQuick: number;
}

const VOTES = `
  SELECT votes.id, person_id AS personId, thread_id AS threadId, post_id AS postRowId, is_quick AS isQuick
  FROM votes JOIN posts ON posts.id = post_id`;

export function addVote(store: Store, personId: number, postRowId: number, isQuick: boolean): void {
  store.run(
    'INSERT OR IGNORE INTO votes (person_id, post_id, voted_at, is_quick) VALUES (?, ?, ?, ?)',
    ...[personId, postRowId, Date.now(), Number(isQuick)],
  );
}

/** It asks nothing of the thread, so a vote can be taken back when the thread can no longer be read. */
export function removeVote(store: Store, personId: number, threadId: number, postId: string): void {
  store.run(
    'DELETE FROM votes WHERE person_id = ? AND post_id = (SELECT id FROM posts WHERE thread_id = ? AND key = ?)',
    ...[personId, threadId, postId],
  );
}

/** The ids of the posts of one thread that helped this person. */
export function votedPostIds(store: Store, personId: number, threadId: number): string[] {
  return store.column(
    'SELECT key FROM posts JOIN votes ON post_id = posts.id WHERE thread_id = ? AND person_id = ?',
    threadId,
    personId,
  );
}

/** The newest first. */
export function votesBy(store: Store, personId: number, limit: number): StoredVote[] {
  return store.all(`${VOTES} WHERE person_id = ? ORDER BY votes.id DESC LIMIT ?`, personId, limit);
}

export function newestVotes(store: Store, limit: number): StoredVote[] {
  return store.all(`${VOTES} ORDER BY votes.id DESC LIMIT ?`, limit);
}

/** Changes with each vote that this person gives or takes back. */
export function votesVersion(store: Store, personId: number): string {
  return store.value(
    "SELECT count(*) || ':' || coalesce(max(id), 0) FROM votes WHERE person_id = ?",
    personId,
  )!;
}

/** It counts the votes ever given, and is 0 while none is kept. */
export function lastVoteId(store: Store): number {
  return store.count('SELECT max(id) FROM votes');
}

export function describeVotes(store: Store, viewer: Viewer, personId: number): PersonalData['votes'] {
  const rows = store.all<
    Record<'postId' | 'title' | 'url', string> &
      Record<'threadId' | 'votedAt' | 'isQuick' | 'isVisible', number>
  >(
    `SELECT thread_id AS threadId, posts.key AS postId, voted_at AS votedAt, is_quick AS isQuick, title, threads.url,
       ${threadIsVisibleTo(store, viewer)} AS isVisible
     FROM votes JOIN posts ON posts.id = post_id JOIN threads ON threads.id = thread_id
     WHERE person_id = ? ORDER BY votes.id DESC`,
    personId,
  );
  return rows.map(({ threadId, postId, votedAt, isQuick, isVisible, title, url }) => ({
    threadId: String(threadId),
    postId,
    votedAt: new Date(votedAt).toISOString(),
    isQuickAnswer: Boolean(isQuick),
    ...(isVisible ? { title, url } : {}),
  }));
}
