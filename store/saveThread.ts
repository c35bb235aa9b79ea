import { createHash } from 'node:crypto';
import type { Post, Thread } from '#core/thread';
import { withStoredIds, type Identity } from './postIdentity';
import { queueThread } from './queues';
import { readRecord, threadIdByKey, threadIdByUrl } from './readThread';
import { digestOf, isTakenDown, redact } from './redact';
import type { Store } from './store';

export interface ThreadSource {
  forumId: number;
  /** What the forum knows the thread by, whatever its address. Without one the address serves. */
  key?: string;
  /** Whether it was fetched with a credential. Left out, a stored thread stays as it is. */
  isPrivate?: boolean;
}

export interface Saved {
  id: number;
  change: 'added' | 'changed' | 'unchanged';
}

interface KnownPost extends Identity {
  rowId: number;
  position: number;
  isTakenDown: number;
}

/**
 * Stores a whole thread with the work that follows from it. Saving it twice changes nothing.
 * Posts that it lacks are marked as gone; verdicts, given labels and takedowns stay.
 */
export function saveThread(store: Store, thread: Omit<Thread, 'forum'>, source: ThreadSource): Saved {
  return store.transaction(() => {
    const { forumId, key, isPrivate } = source;
    const knownId =
      (key === undefined ? undefined : threadIdByKey(store, forumId, key)) ??
      threadIdByUrl(store, thread.url);
    const id =
      knownId ??
      store.insert(
        "INSERT INTO threads (forum_id, key, url, title) VALUES (?, ?, ?, '')",
        forumId,
        key ?? thread.url,
        thread.url,
      );
    if (key !== undefined && knownId !== undefined) claimThread(store, id, forumId, key);

    const updated = store.run(
      `UPDATE threads SET url = @url, title = @title, category = @category, tags = @tags, content_hash = @hash,
         is_gone = 0, is_private = coalesce(@isPrivate, is_private)
       WHERE id = @id AND NOT is_taken_down
         AND (content_hash IS NOT @hash OR is_gone OR is_private <> coalesce(@isPrivate, is_private))`,
      {
        id,
        url: thread.url,
        title: thread.title,
        category: thread.category ?? null,
        tags: thread.tags?.length ? JSON.stringify(thread.tags) : null,
        hash: contentHash(thread),
        isPrivate: isPrivate === undefined ? null : Number(isPrivate),
      },
    );
    if (updated.changes === 0) return { id, change: 'unchanged' };

    savePosts(store, id, thread.posts);
    queueThread(store, 'label_queue', id);
    // A new thread is indexed once it is labelled, but what left a known one must leave the index now.
    if (knownId !== undefined) threadChanged(store, id);
    return { id, change: knownId === undefined ? 'added' : 'changed' };
  });
}

/** A crawl takes over a thread that an import has stored, perhaps under another forum's name. */
function claimThread(store: Store, id: number, forumId: number, key: string): void {
  const oldForumId = store.value<number>('SELECT forum_id FROM threads WHERE id = ? AND key <> ?', id, key);
  if (oldForumId === undefined) return;
  store.run('UPDATE threads SET forum_id = ?, key = ? WHERE id = ?', forumId, key, id);
  if (oldForumId === forumId) return;
  // Both names are one forum, so whoever was hidden or taken down stays so.
  const blocked = store.run(
    `INSERT INTO blocked_authors SELECT ?, author, is_taken_down FROM blocked_authors WHERE forum_id = ?
     ON CONFLICT DO UPDATE SET is_taken_down = 1 WHERE excluded.is_taken_down > is_taken_down`,
    forumId,
    oldForumId,
  );
  const others =
    blocked.changes > 0
      ? store.column<number>(
          `SELECT DISTINCT thread_id FROM blocked_authors JOIN posts USING (author)
       JOIN threads ON threads.id = thread_id AND threads.forum_id = blocked_authors.forum_id
     WHERE blocked_authors.forum_id = ?`,
          forumId,
        )
      : [];
  for (const threadId of new Set([id, ...others])) threadChanged(store, threadId);
}

/** The forum has deleted the thread or made it private. Saving it again brings it back. */
export function markThreadGone(store: Store, id: number): void {
  store.transaction(() => {
    if (store.run('UPDATE threads SET is_gone = 1 WHERE id = ? AND NOT is_gone', id).changes)
      threadChanged(store, id);
  });
}

/** Call it after any write that changes a thread's answers or who may see it. */
export function threadChanged(store: Store, id: number, isBackground = false): void {
  const replies = readRecord(store, id, { textOnly: true })?.posts.slice(1) ?? [];
  const answers = replies.filter(({ judgment, isHidden }) => judgment.isAnswer && !isHidden);
  store.run('UPDATE threads SET answer_count = ? WHERE id = ?', answers.length, id);
  queueThread(store, 'index_queue', id, isBackground);
}

/** Writes a thread's posts over the stored ones, less what has been taken down. */
export function savePosts(store: Store, threadId: number, incoming: readonly Post[]): void {
  const known = knownPosts(store, threadId);
  const removed = known.filter((post) => post.isTakenDown);
  const missing = new Map(known.map((post) => [post.id, post]));
  const takedowns = {
    posts: new Map(removed.map(({ id, removedDigest }) => [id, removedDigest])),
    authors: new Set(
      store.column<string>(
        'SELECT author FROM blocked_authors WHERE is_taken_down AND forum_id = (SELECT forum_id FROM threads WHERE id = ?)',
        threadId,
      ),
    ),
  };

  const posts = withStoredIds(incoming, known);
  redact(posts, takedowns).forEach((post, position) => {
    const isRemoved = isTakenDown(post, takedowns);
    const rowId = writePost(store, threadId, post, position, isRemoved);
    if (isRemoved) {
      const digest = takedowns.posts.get(post.id) ?? digestOf(posts[position] ?? post);
      store.run('UPDATE posts SET removed_digest = ? WHERE id = ?', digest ?? null, rowId);
    }
    const before = missing.get(post.id);
    missing.delete(post.id);
    if (before && before.text !== post.text)
      store.run('UPDATE verdicts SET is_stale = 1 WHERE post_id = ?', rowId);
    if (post.verdict)
      store.run('INSERT OR IGNORE INTO verdicts (post_id, verdict) VALUES (?, ?)', rowId, post.verdict);
  });
  for (const { rowId } of missing.values()) store.run('UPDATE posts SET is_gone = 1 WHERE id = ?', rowId);

  // The title is the asker's words too, and outlasts a question that the forum deletes.
  if ((posts[0] && isTakenDown(posts[0], takedowns)) || removed.some(({ position }) => position === 0))
    store.run("UPDATE threads SET title = '' WHERE id = ?", threadId);
}

function knownPosts(store: Store, threadId: number): KnownPost[] {
  type Nullable = 'createdAt' | 'removedDigest';
  return store
    .all<Omit<KnownPost, Nullable> & Record<Nullable, string | null>>(
      `SELECT id AS rowId, key AS id, position, author, created_at AS createdAt, text, is_taken_down AS isTakenDown,
         removed_digest AS removedDigest
       FROM posts WHERE thread_id = ? ORDER BY is_gone, position`,
      threadId,
    )
    .map((row) => ({
      ...row,
      createdAt: row.createdAt ?? undefined,
      // A post that has only just been marked still has its text.
      removedDigest: row.isTakenDown ? (row.removedDigest ?? digestOf(row)) : undefined,
    }));
}

function writePost(store: Store, threadId: number, post: Post, position: number, isRemoved: boolean): number {
  return store.count(
    `INSERT INTO posts (thread_id, key, position, author, created_at, url, reply_to, accepted, label, kind, is_taken_down, text, quotes, html)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (thread_id, key) DO UPDATE SET position = excluded.position,
       author = iif(is_taken_down, author, excluded.author),
       created_at = coalesce(excluded.created_at, created_at), url = excluded.url, reply_to = excluded.reply_to,
       accepted = excluded.accepted, label = coalesce(excluded.label, label),
       kind = iif(excluded.label IS NULL, coalesce(excluded.kind, kind), excluded.kind),
       is_gone = 0, is_taken_down = excluded.is_taken_down, text = excluded.text, quotes = excluded.quotes, html = excluded.html
     RETURNING id`,
    threadId,
    post.id,
    position,
    post.author,
    post.createdAt ?? null,
    post.url ?? null,
    post.replyTo ?? null,
    Number(post.accepted ?? false),
    post.label ?? null,
    post.kind ?? null,
    Number(isRemoved),
    post.text,
    post.quotes?.length ? JSON.stringify(post.quotes) : null,
    post.html ?? null,
  );
}

/** By position, not by name, so that the order of a file's fields does not count as a change. */
function contentHash({ url, title, category, tags = [], posts }: Omit<Thread, 'forum'>): string {
  const hash = createHash('sha1').update(JSON.stringify([url, title, category, tags]));
  for (const post of posts) {
    const quotes = (post.quotes ?? []).map(({ author, text }) => [author, text]);
    const marks = [Boolean(post.accepted), post.label, post.kind, post.verdict];
    hash.update(
      JSON.stringify([
        post.id,
        post.author,
        post.createdAt,
        post.url,
        post.replyTo,
        quotes,
        marks,
        post.text.length,
      ]),
    );
    hash.update(post.text).update(post.html ?? '');
  }
  return hash.digest('base64');
}
