import type { Store } from './store';

export function addVote(store: Store, personId: number, postRowId: number): void {
  store.run(
    'INSERT OR IGNORE INTO votes (person_id, post_id, voted_at) VALUES (?, ?, ?)',
    personId,
    postRowId,
    Date.now(),
  );
}

export function removeVote(store: Store, personId: number, postRowId: number): void {
  store.run('DELETE FROM votes WHERE person_id = ? AND post_id = ?', personId, postRowId);
}

/** The ids of the posts of one thread that helped this person. */
export function votedPostIds(store: Store, personId: number, threadId: number): string[] {
  return store.column(
    'SELECT key FROM posts JOIN votes ON post_id = posts.id WHERE thread_id = ? AND person_id = ?',
    threadId,
    personId,
  );
}
