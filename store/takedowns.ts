import { threadsOfAuthor } from './hiding';
import { queueThread } from './queues';
import { readRecord } from './readThread';
import { savePosts, threadChanged } from './saveThread';
import type { Store } from './store';

/** The text is deleted. Only the thread's address stays, so that no crawl or import stores it again. */
export function takeDownThread(store: Store, threadId: number): number[] {
  store.run('DELETE FROM posts WHERE thread_id = ?', threadId);
  store.run(
    "UPDATE threads SET is_taken_down = 1, title = '', category = NULL, tags = NULL WHERE id = ?",
    threadId,
  );
  store.run('DELETE FROM label_queue WHERE thread_id = ?', threadId);
  threadChanged(store, threadId);
  return [threadId];
}

export function takeDownPost(store: Store, threadId: number, postRowId: number): number[] {
  redactAfter(store, threadId, () => store.run('UPDATE posts SET is_taken_down = 1 WHERE id = ?', postRowId));
  return [threadId];
}

/** It covers what they write later too, and quotes under their name in others' posts. */
export function takeDownAuthor(store: Store, forumId: number, author: string): number[] {
  store.run('INSERT OR REPLACE INTO blocked_authors VALUES (?, ?, 1)', forumId, author);
  const quoting = store.column<number>(
    `SELECT DISTINCT thread_id FROM threads JOIN posts ON thread_id = threads.id
     WHERE forum_id = ? AND EXISTS (SELECT 1 FROM json_each(quotes) WHERE value ->> 'author' = ?)`,
    forumId,
    author,
  );
  const threadIds = [...new Set([...threadsOfAuthor(store, forumId, author), ...quoting])];
  for (const id of threadIds) {
    redactAfter(store, id, () =>
      store.run('UPDATE posts SET is_taken_down = 1 WHERE thread_id = ? AND author = ?', id, author),
    );
  }
  return threadIds;
}

/** Saves the thread over itself, which removes what `mark` took down in the same way as a recrawl would. */
function redactAfter(store: Store, threadId: number, mark: () => void): void {
  const posts = readRecord(store, threadId)?.posts ?? [];
  mark();
  savePosts(store, threadId, posts);
  // Posts that the forum has deleted were not among those saved.
  store.run(
    "UPDATE posts SET text = '', html = NULL, quotes = NULL WHERE thread_id = ? AND is_taken_down",
    threadId,
  );
  for (const table of ['verdicts', 'predictions', 'reports']) {
    store.run(
      `DELETE FROM ${table} WHERE post_id IN (SELECT id FROM posts WHERE thread_id = ? AND is_taken_down)`,
      threadId,
    );
  }
  queueThread(store, 'label_queue', threadId);
  threadChanged(store, threadId);
}
