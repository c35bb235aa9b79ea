import type { Explanation, PostView, ThreadView } from '#core/api/thread';
import { postFragment, threadPath } from '../../text/addresses';

export const ORDERS = ['best', 'posted'] as const;
export type Order = (typeof ORDERS)[number];

/** What a browser without JavaScript can ask to see under a post. */
export const EXTRAS = ['why', 'reported'] as const;

/** Keeps the page of a thread with thousands of replies as quick as any other. */
const REPLIES_A_PAGE = 100;

/** Which replies one page of a thread shows, and where. */
export interface ThreadLayout {
  order: Order;
  page: number;
  pageCount: number;
  /** The fix, then the reply that confirms it. */
  pinned: PostView[];
  listed: PostView[];
  folded: PostView[];
  /** The post that the address names. */
  targetId?: string;
  isFoldOpen: boolean;
  postsById: Map<string, PostView>;
  /** A link to any post of the thread, even one that is folded away or on another page. */
  hrefOf(postId: string): string;
  /** The address of the page that shows this post. */
  pathTo(postId: string, show?: (typeof EXTRAS)[number]): string;
}

/** A thread as one viewer reads it. */
export interface Reading {
  thread: ThreadView;
  layout: ThreadLayout;
  helpedIds: Set<string>;
  /** These two are about the layout's target. */
  explanation?: Explanation;
  isReported: boolean;
}

export function layOutThread(
  thread: ThreadView,
  { order, page: asked = 1, post: targetId }: { order: Order; page?: number; post?: string },
): ThreadLayout {
  const postsById = new Map([thread.question, ...thread.replies].map((post) => [post.id, post]));
  const isBestFirst = order === 'best';
  const pinnedIds = isBestFirst && thread.pinnedId ? [thread.pinnedId, thread.confirmationId] : [];
  const pinned = thread.replies.filter(({ id }) => pinnedIds.includes(id));
  const others = thread.replies.filter(({ id }) => !pinnedIds.includes(id));
  const all = isBestFirst ? [...pinned, ...others] : others.toSorted((a, b) => a.position - b.position);

  const pageCount = Math.max(1, Math.ceil(all.length / REPLIES_A_PAGE));
  const targetIndex = all.findIndex(({ id }) => id === targetId);
  const page = targetIndex < 0 ? Math.min(asked, pageCount) : Math.floor(targetIndex / REPLIES_A_PAGE) + 1;
  const shown = all.slice((page - 1) * REPLIES_A_PAGE, page * REPLIES_A_PAGE);
  const unpinned = shown.filter((post) => !pinned.includes(post));
  const folded = unpinned.filter(({ isAnswer }) => isBestFirst && !isAnswer);
  // With nothing else to read, a closed fold would only cost a click.
  const isFoldOpen = folded.length === shown.length || folded.some(({ id }) => id === targetId);
  const inView = new Set([thread.question, ...shown]);
  if (!isFoldOpen) for (const post of folded) inView.delete(post);

  const pathTo: ThreadLayout['pathTo'] = (postId, show) =>
    threadPath(thread.threadId, postId, { order: !isBestFirst && order, show });
  return {
    order,
    page,
    pageCount,
    pinned: page === 1 ? pinned : [],
    listed: unpinned.filter(({ isAnswer }) => !isBestFirst || isAnswer),
    folded,
    targetId,
    isFoldOpen,
    postsById,
    pathTo,
    hrefOf(postId) {
      const post = postsById.get(postId);
      return post && inView.has(post) ? postFragment(postId) : pathTo(postId);
    },
  };
}
