import type { PostView, ThreadView } from '#core/api/thread';
import { orderReplies } from '#core/judgment';
import { hasRole, type Viewer } from '#core/viewer';
import type { StoredPost, StoredThread } from '#store/readThread';
import { confirmationOf, referencesOf } from './conversation';

/** A thread, as `readThread` gave it to this viewer, in the order of its page. It has no related threads yet. */
export function toThreadView(thread: StoredThread, viewer: Viewer): ThreadView {
  const { posts } = thread;
  const references = referencesOf(posts);
  const views = new Map(
    posts.map((post, position) => [
      post,
      toPostView(thread, post, position, references.get(post) ?? [], viewer),
    ]),
  );
  const replies = posts.slice(1);
  // A moderator also gets the hidden posts. They go last, so that the pinned fix is the one that everyone sees.
  const { pinned, answers, nonAnswers } = orderReplies(replies.filter(({ isHidden }) => !isHidden));
  const ordered = [
    ...(pinned ? [pinned] : []),
    ...answers,
    ...nonAnswers,
    ...replies.filter(({ isHidden }) => isHidden),
  ];
  return {
    threadId: String(thread.id),
    url: thread.url,
    forum: thread.forum,
    title: thread.title,
    category: thread.category,
    tags: thread.tags ?? [],
    isSample: thread.isSample,
    isEnglish: thread.isEnglish,
    audience: thread.audience === 'nobody' ? 'admins' : thread.audience,
    isHidden: thread.isHidden,
    question: views.get(posts[0]!)!,
    replies: ordered.map((post) => views.get(post)!),
    pinnedId: pinned?.id,
    confirmationId: pinned && confirmationOf(pinned, posts, references)?.id,
    related: [],
  };
}

function toPostView(
  thread: StoredThread,
  post: StoredPost,
  position: number,
  refersTo: StoredPost[],
  viewer: Viewer,
): PostView {
  const { id, author, createdAt, text, html, quotes = [], verdict, isHidden, isAuthorHidden } = post;
  return {
    ...{ id, position, author, createdAt, text, html, quotes },
    isAsker: author !== '' && author === thread.posts[0]?.author,
    url: post.url ?? thread.url,
    refersTo: refersTo.map((other) => other.id),
    ...post.judgment,
    moderation: hasRole(viewer, 'moderator') ? { verdict, isHidden, isAuthorHidden } : undefined,
  };
}
