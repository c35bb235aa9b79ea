import { createHash } from 'node:crypto';
import { GENERIC, isLeftOut } from '#core/crawl';
import { isMadePostId } from '#core/postId';
import type { Post } from '#core/thread';
import type { Place, ThreadPage } from '#crawler/read/index';
import type { Crawl } from '#store/crawls';
import { ensureEntry, entryByOpening, takePartialPages, updateEntry, type Entry } from '#store/frontier';
import { livePosts, rekeyThread } from '#store/frontierSets';
import { threadIdByKey } from '#store/readThread';
import { markThreadGone, saveThread } from '#store/saveThread';
import type { Store } from '#store/store';

export interface WholeThread {
  place: Place;
  page: ThreadPage;
  isCut: boolean;
  /** Whether it was fetched with a credential. */
  isPrivate: boolean;
}

/** Saves a thread, and returns what the entry that led to it should remember. It keeps `crawl.heldThreads` true. */
export function storeThread(
  store: Store,
  crawl: Crawl,
  entry: Entry,
  thread: WholeThread,
  now: number,
): Partial<Entry> {
  const { forumId } = crawl;
  const { place, page, isPrivate } = thread;
  const category = page.category ?? entry.board ?? undefined;
  if (isLeftOut(category, crawl.settings.leftOutBoards)) {
    if (entry.threadId !== null) markThreadGone(store, entry.threadId);
    return { outcome: 'left-out' };
  }
  const opening = openingOf(page.posts[0]);
  const storedId = threadIdByKey(store, forumId, place.key);
  // Where a slug is all that names a thread, a new title gives it a new key.
  const renamed = opening === null || storedId ? undefined : entryByOpening(store, forumId, opening);
  // After a redirect, the thread that would be replaced is not the entry's own.
  const replacedId = storedId ?? renamed?.threadId;
  if (replacedId && wouldLoseText(store, replacedId, thread))
    return { outcome: 'nothing-found', detail: 'the stored posts are kept' };

  if (renamed?.threadId) {
    rekeyThread(store, renamed.threadId, place.key);
    updateEntry(store, renamed.id, { threadId: null, opening: null, outcome: 'moved' });
    crawl.heldThreads--;
  }
  const { title, tags, posts } = page;
  const { id } = saveThread(
    store,
    { url: place.url, title, category, tags, posts },
    { forumId, key: place.key, isPrivate },
  );
  const held: Partial<Entry> = {
    outcome: thread.isCut ? 'cut-short' : 'read',
    url: place.url,
    request: place.request,
    threadId: id,
    opening,
  };
  if (place.key === entry.key) {
    if (entry.threadId === null) crawl.heldThreads++;
    return held;
  }

  const target = ensureEntry(store, forumId, { ...place, kind: 'thread', priority: entry.priority });
  if (target.threadId === null) crawl.heldThreads++;
  // Pages from a reading that is still under way would be joined to the next one.
  takePartialPages(store, target.id);
  updateEntry(store, target.id, {
    ...held,
    state: 'done',
    cursor: null,
    visitedAt: now,
    version: target.version + 1,
  });
  if (entry.threadId !== null && entry.id !== renamed?.id) {
    if (entry.threadId !== id) markThreadGone(store, entry.threadId);
    crawl.heldThreads--;
  }
  return { outcome: 'moved', threadId: null, opening: null };
}

/** A page that went missing, or a notice that the generic reader took for a post, must not replace good text. */
function wouldLoseText(store: Store, threadId: number, { page, isCut }: WholeThread): boolean {
  if (!isCut && page.readBy !== GENERIC) return false;
  const stored = livePosts(store, threadId);
  if (isCut && page.posts.length < stored.length) return true;
  const known = new Set(stored.flatMap(({ id, text }) => [id, text]));
  const isFamiliar = ({ id, text }: Post): boolean => known.has(id) || known.has(text);
  const isSigned = ({ author, createdAt }: Post): boolean => Boolean(author && createdAt);
  return (
    stored.length > 0 &&
    !page.posts.some(isFamiliar) &&
    (page.posts.length < stored.length || !page.posts.some(isSigned))
  );
}

/** Null unless the post is surely this thread's alone. */
function openingOf(post: Post | undefined): string | null {
  if (!post?.createdAt || isMadePostId(post.id)) return null;
  const facts = JSON.stringify([post.id, post.author, post.createdAt, post.text]);
  return createHash('sha1').update(facts).digest('base64url').slice(0, 16);
}
