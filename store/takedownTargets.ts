import type { TakedownTargets } from '#core/api/takedownSearch';
import type { Store } from './store';

const IS_SHOWN = 'NOT (threads.is_gone OR threads.is_taken_down OR posts.is_gone OR posts.is_taken_down)';
const POSTS = 'posts JOIN threads ON threads.id = thread_id JOIN forums ON forums.id = forum_id';

export function findThreadTargets(store: Store, threadId: number): TakedownTargets['threads'] {
  return store.all(
    `SELECT CAST(thread_id AS TEXT) AS threadId, title, forums.name AS forum, count(*) AS posts FROM ${POSTS}
     WHERE thread_id = ? AND ${IS_SHOWN} GROUP BY thread_id`,
    threadId,
  );
}

/** The name's case does not matter. The inner query reads the index alone, not the posts. */
export function findAuthorTargets(store: Store, name: string): TakedownTargets['authors'] {
  return store.all(
    `SELECT author, forums.name AS forum, count(*) AS posts, CAST(thread_id AS TEXT) AS threadId, posts.key AS postId
     FROM ${POSTS} WHERE posts.id IN (SELECT id FROM posts WHERE author = ? COLLATE NOCASE) AND ${IS_SHOWN}
     GROUP BY forum_id, author ORDER BY count(*) DESC`,
    name,
  );
}
