import type { Viewer } from '#core/viewer';
import { threadIsVisibleTo } from './visibility';
import { threadChanged } from './saveThread';
import type { Store } from './store';

/** Whether anything changed. */
export function setThreadHidden(store: Store, threadId: number, isHidden: boolean): boolean {
  return store.transaction(() => {
    const hidden = Number(isHidden);
    const { changes } = store.run(
      'UPDATE threads SET is_hidden = ? WHERE id = ? AND is_hidden <> ?',
      hidden,
      threadId,
      hidden,
    );
    if (changes > 0) threadChanged(store, threadId);
    return changes > 0;
  });
}

/** The threads that changed. An author who was taken down stays so. */
export function setAuthorHidden(store: Store, forumId: number, author: string, isHidden: boolean): number[] {
  return store.transaction(() => {
    const { changes } = isHidden
      ? store.run('INSERT OR IGNORE INTO blocked_authors VALUES (?, ?, 0)', forumId, author)
      : store.run(
          'DELETE FROM blocked_authors WHERE forum_id = ? AND author = ? AND NOT is_taken_down',
          forumId,
          author,
        );
    const threadIds = changes > 0 ? threadsOfAuthor(store, forumId, author) : [];
    for (const id of threadIds) threadChanged(store, id);
    return threadIds;
  });
}

export function threadsOfAuthor(store: Store, forumId: number, author: string): number[] {
  return store.column(
    'SELECT DISTINCT thread_id FROM posts JOIN threads ON threads.id = thread_id WHERE author = ? AND +forum_id = ?',
    author,
    forumId,
  );
}

export function listHiddenThreads(
  store: Store,
  viewer: Viewer,
): { threadId: number; title: string; forum: string }[] {
  return store.all(
    `SELECT threads.id AS threadId, title, name AS forum FROM threads JOIN forums ON forums.id = forum_id
     WHERE is_hidden AND ${threadIsVisibleTo(store, viewer)} ORDER BY threads.id DESC`,
  );
}

/** Each with one post of theirs that the viewer may read. */
export function listHiddenAuthors(
  store: Store,
  viewer: Viewer,
): { author: string; forum: string; threadId: number; postId: string }[] {
  return store.all(
    `SELECT blocked.author, name AS forum, thread_id AS threadId, posts.key AS postId
     FROM blocked_authors AS blocked CROSS JOIN posts ON posts.author = blocked.author
       JOIN threads ON threads.id = thread_id AND threads.forum_id = blocked.forum_id JOIN forums ON forums.id = blocked.forum_id
     WHERE NOT blocked.is_taken_down AND NOT posts.is_gone AND NOT posts.is_taken_down AND ${threadIsVisibleTo(store, viewer)}
     GROUP BY blocked.forum_id, blocked.author ORDER BY name, blocked.author`,
  );
}
