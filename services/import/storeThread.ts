import type { Post } from '#core/thread';
import { ensureForum, forumIdOfThread } from '#store/forums';
import { setAuthorHidden, setThreadHidden } from '#store/hiding';
import { withStoredIds } from '#store/postIdentity';
import { readRecord, threadIdByKey, threadIdByUrl } from '#store/readThread';
import { saveThread, type Saved } from '#store/saveThread';
import type { Store } from '#store/store';
import { inTimeOrder, type ImportedThread } from './format';

/** A file can make a thread private or hidden, but never shows what is stored as either. */
export function storeThread(store: Store, imported: ImportedThread): Saved['change'] {
  // A stored thread stays in its forum, where its crawl and its hidden authors are.
  const forumId = forumIdOfThread(store, imported.url) ?? ensureForum(store, imported.forum);
  const thread = imported.isPartial ? withStoredPosts(store, forumId, imported) : imported;
  const { id, change } = saveThread(store, thread, {
    forumId,
    key: thread.key,
    isPrivate: thread.private || undefined,
  });
  if (thread.hidden) setThreadHidden(store, id, true);
  for (const { author, authorHidden } of thread.posts) {
    if (authorHidden && author) setAuthorHidden(store, forumId, author, true);
  }
  return change;
}

/** Next month's archive of a list, or one more saved page, adds to a thread. */
function withStoredPosts(store: Store, forumId: number, thread: ImportedThread): ImportedThread {
  const id = threadIdByKey(store, forumId, thread.key ?? thread.url) ?? threadIdByUrl(store, thread.url);
  const stored = id === undefined ? undefined : readRecord(store, id);
  if (!stored) return thread;
  const incoming = withStoredIds(thread.posts, stored.posts, { isPartial: true });
  const incomingIds = new Set(incoming.map((post) => post.id));
  const isReal = (post: Post): boolean => post.author !== '' || post.text !== '';
  if (stored.posts.filter(isReal).every((post) => incomingIds.has(post.id))) return thread;

  const posts = new Map<string, Post>(
    stored.posts.filter(isReal).map(({ verdict, ...post }) => [post.id, post]),
  );
  for (const post of incoming.filter(isReal)) posts.set(post.id, post);
  const [storedStart, incomingStart] = [stored.posts[0], incoming[0]];
  const hasNewStart = incomingStart && isReal(incomingStart) && !(storedStart && isReal(storedStart));
  const start = (hasNewStart ? incomingStart : storedStart) ?? incomingStart;
  const replies = inTimeOrder([...posts.values()].filter((post) => post.id !== start?.id));
  const heading = hasNewStart ? thread : stored;
  return {
    ...thread,
    url: heading.url,
    title: heading.title,
    category: thread.category ?? stored.category,
    tags: thread.tags ?? stored.tags,
    posts: start ? [posts.get(start.id) ?? start, ...replies] : replies,
  };
}
