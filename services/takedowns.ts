import type { Takedown } from '#core/api/moderation';
import { UnburyError } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import type { Store } from '#store/store';
import { takeDownAuthor, takeDownPost, takeDownThread } from '#store/takedowns';
import type { ServiceContext } from './context';
import { lookUpPost, lookUpThread } from './lookUp';

export interface TakedownsService {
  /** Deletes the text for good. No recrawl or import brings it back. */
  takeDown(viewer: Viewer, takedown: Takedown): Promise<void>;
}

export function createTakedownsService({ store, pipeline }: ServiceContext): TakedownsService {
  return {
    async takeDown(viewer, takedown) {
      requireRole(viewer, 'admin');
      await pipeline.settle(store.transaction(() => carryOut(store, viewer, takedown)));
    },
  };
}

/** Returns the threads that changed. */
function carryOut(store: Store, viewer: Viewer, takedown: Takedown): number[] {
  const record = (threadId: number, summary: string): number =>
    recordAction(store, viewer, { action: 'takedown', summary, threadId });
  if (takedown.scope === 'thread') {
    const { id, forum } = lookUpThread(store, viewer, takedown.threadId, { textOnly: true });
    record(id, `took down thread ${id} of ${forum}`);
    return takeDownThread(store, id);
  }
  if (takedown.postId === undefined)
    throw new UnburyError('invalid', 'No post is named; give its postId too.');
  const { thread, post } = lookUpPost(store, viewer, takedown);
  if (takedown.scope === 'post') {
    record(thread.id, 'took down a post');
    return takeDownPost(store, thread.id, post.rowId);
  }
  if (!post.author) throw new UnburyError('invalid', 'That post names no author; take down the post itself.');
  record(thread.id, `took down everything by ${post.author} on ${thread.forum}`);
  return takeDownAuthor(store, thread.forumId, post.author);
}
