import { judge, type Judgment } from '#core/judgment';
import type { Kind, Label, Post, Quote, Thread, Verdict } from '#core/thread';
import { hasRole, type Viewer } from '#core/viewer';
import type { Store } from './store';
import { audiencesOf, AUTHOR_IS_HIDDEN, THREAD_AUDIENCE, type Audience } from './visibility';

export interface StoredPost extends Post {
  /** The row that verdicts, votes and reports hang on. */
  rowId: number;
  judgment: Judgment;
  /** Spam, or by a hidden author. Only moderators get such a post, and it is never a result. */
  isHidden: boolean;
  isAuthorHidden: boolean;
}

export interface StoredThread extends Thread {
  id: number;
  forumId: number;
  forumWeight: number;
  isSample: boolean;
  isEnglish: boolean;
  /** Hidden by a moderator. Such a thread is never a result. */
  isHidden: boolean;
  audience: Audience;
  /** A question that may not be shown stays first, with no author or text, so that no reply is taken for it. */
  posts: StoredPost[];
}

export interface ReadOptions {
  /** Leaves out `html`, which ranking and labelling do not need. */
  textOnly?: boolean;
}

interface ThreadRow extends Pick<
  StoredThread,
  'id' | 'forumId' | 'forum' | 'forumWeight' | 'url' | 'title' | 'audience'
> {
  category: string | null;
  tags: string | null;
  isSample: number;
  isEnglish: number;
  isHidden: number;
}

interface PostRow {
  rowId: number;
  id: string;
  position: number;
  author: string;
  createdAt: string | null;
  text: string;
  url: string | null;
  html: string | null;
  quotes: string | null;
  replyTo: string | null;
  accepted: number;
  label: Label | null;
  kind: Kind | null;
  verdict: Verdict | null;
  answer: number;
  solution: number;
  predictedKind: Kind | null;
  isAnswer: number;
  isTakenDown: number;
  isAuthorHidden: number;
}

const THREAD = `
  SELECT threads.id, forum_id AS forumId, name AS forum, weight AS forumWeight, url, title, category, tags,
    is_sample AS isSample, is_english AS isEnglish, is_hidden AS isHidden, ${THREAD_AUDIENCE} AS audience
  FROM threads JOIN forums ON forums.id = forum_id WHERE threads.id = ?`;

const postsQuery = (html: string): string => `
  SELECT posts.id AS rowId, posts.key AS id, position, author, created_at AS createdAt, text, posts.url, ${html} AS html,
    quotes, reply_to AS replyTo, accepted, label, posts.kind, verdict, answer, solution,
    predictions.kind AS predictedKind, is_answer AS isAnswer, posts.is_taken_down AS isTakenDown,
    ${AUTHOR_IS_HIDDEN} AS isAuthorHidden
  FROM posts JOIN threads ON threads.id = thread_id
    LEFT JOIN predictions ON predictions.post_id = posts.id
    LEFT JOIN verdicts ON verdicts.post_id = posts.id
  WHERE thread_id = ? AND NOT posts.is_gone`;
const POSTS = postsQuery('html');
const POSTS_TEXT_ONLY = postsQuery('NULL');

/** A thread as this viewer may see it, or nothing. */
export function readThread(
  store: Store,
  viewer: Viewer,
  id: number,
  options: ReadOptions = {},
): StoredThread | undefined {
  const audiences = audiencesOf(store, viewer);
  const row = store.get<ThreadRow>(THREAD, id);
  if (!row || !audiences.includes(row.audience)) return undefined;
  const thread = withPosts(store, row, options);
  return hasRole(viewer, 'moderator') ? thread : withoutHiddenPosts(thread);
}

/** A thread whoever may see it, even a gone one: for the pipeline's own work, never for showing. */
export function readRecord(store: Store, id: number, options: ReadOptions = {}): StoredThread | undefined {
  const row = store.get<ThreadRow>(THREAD, id);
  return row && withPosts(store, row, options);
}

export function withoutHiddenPosts(thread: StoredThread): StoredThread {
  const posts = thread.posts.flatMap((post, index) =>
    !post.isHidden ? post : index === 0 ? blank(post) : [],
  );
  return { ...thread, posts };
}

/** A thread's id by its own address. It says nothing of who may see it. */
export function threadIdByUrl(store: Store, url: string): number | undefined {
  return store.value('SELECT id FROM threads WHERE url = ?', url);
}

export function threadIdByKey(store: Store, forumId: number, key: string): number | undefined {
  return store.value('SELECT id FROM threads WHERE forum_id = ? AND key = ?', forumId, key);
}

/** For walking all threads in batches, with no long read that would hold back the write-ahead log. */
export function threadIdsAfter(store: Store, after: number, limit: number): number[] {
  return store.column('SELECT id FROM threads WHERE id > ? ORDER BY id LIMIT ?', after, limit);
}

function withPosts(store: Store, row: ThreadRow, { textOnly }: ReadOptions): StoredThread {
  // Sorted here, because SQLite would copy every text into a temporary table to do it.
  const posts = store
    .all<PostRow>(textOnly ? POSTS_TEXT_ONLY : POSTS, row.id)
    .sort((a, b) => a.position - b.position);
  return {
    ...row,
    category: row.category ?? undefined,
    tags: row.tags === null ? undefined : (JSON.parse(row.tags) as string[]),
    isSample: Boolean(row.isSample),
    isEnglish: Boolean(row.isEnglish),
    isHidden: Boolean(row.isHidden),
    posts: posts.flatMap((post, index) =>
      !post.isTakenDown ? toPost(post) : index === 0 ? blank(post) : [],
    ),
  };
}

function blank({ rowId, id }: Pick<StoredPost, 'rowId' | 'id'>): StoredPost {
  return { rowId, id, author: '', text: '', judgment: judge({}), isHidden: false, isAuthorHidden: false };
}

function toPost(row: PostRow): StoredPost {
  const evidence = {
    accepted: row.accepted ? true : undefined,
    label: row.label ?? undefined,
    kind: row.kind ?? undefined,
    verdict: row.verdict ?? undefined,
    prediction: row.predictedKind
      ? {
          answer: row.answer,
          solution: row.solution,
          kind: row.predictedKind,
          isAnswer: Boolean(row.isAnswer),
        }
      : undefined,
  };
  return {
    rowId: row.rowId,
    id: row.id,
    author: row.author,
    createdAt: row.createdAt ?? undefined,
    text: row.text,
    url: row.url ?? undefined,
    html: row.html ?? undefined,
    quotes: row.quotes === null ? undefined : (JSON.parse(row.quotes) as Quote[]),
    replyTo: row.replyTo ?? undefined,
    ...evidence,
    judgment: judge(evidence),
    isHidden: row.verdict === 'spam' || Boolean(row.isAuthorHidden),
    isAuthorHidden: Boolean(row.isAuthorHidden),
  };
}
