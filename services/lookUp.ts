import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import { readThread, type ReadOptions, type StoredPost, type StoredThread } from '#store/readThread';
import type { Store } from '#store/store';

/** A thread that the viewer may not read is refused like one that does not exist. */
export function lookUpThread(
  store: Store,
  viewer: Viewer,
  threadId: string,
  options?: ReadOptions,
): StoredThread {
  const thread = readThread(store, viewer, /^\d{1,15}$/.test(threadId) ? Number(threadId) : 0, options);
  if (!thread)
    throw new UnburyError(
      'not-found',
      'There is no such thread, or it has been removed; search for it again.',
    );
  return thread;
}

export function lookUpPost(
  store: Store,
  viewer: Viewer,
  { threadId, postId }: { threadId: string; postId?: string },
): { thread: StoredThread; post: StoredPost } {
  const thread = lookUpThread(store, viewer, threadId, { textOnly: true });
  const post = thread.posts.find(({ id }) => id === postId);
  if (!post) throw new UnburyError('not-found', 'That post is no longer in its thread; reload the page.');
  return { thread, post };
}

/** The same, for what only a reply can have. */
export function lookUpReply(...parameters: Parameters<typeof lookUpPost>): ReturnType<typeof lookUpPost> {
  const found = lookUpPost(...parameters);
  if (found.post === found.thread.posts[0])
    throw new UnburyError('invalid', 'That post is the question; choose one of its replies.');
  return found;
}
