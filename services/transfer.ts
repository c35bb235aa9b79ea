import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Post, Thread } from '#core/thread';
import { requireRole, type Viewer } from '#core/viewer';
import { ensureForum } from '#store/forums';
import { setAuthorHidden, setThreadHidden } from '#store/hiding';
import { readThread, threadIdsAfter, type StoredPost, type StoredThread } from '#store/readThread';
import { saveThread, type Saved } from '#store/saveThread';
import type { Store } from '#store/store';
import type { ServiceContext } from './context';

/** Large enough that commits cost little, small enough that other writers do not wait long. */
const POSTS_PER_TRANSACTION = 1000;
const THREADS_PER_READ = 200;

export type ImportCounts = Record<Saved['change'], number>;

export interface TransferService {
  /** If the source fails, what came before the failure is stored. Importing it again changes nothing. */
  importThreads(viewer: Viewer, threads: AsyncIterable<Thread> | Iterable<Thread>): Promise<ImportCounts>;
  exportThreads(viewer: Viewer): Generator<Thread>;
}

export function createTransferService({ store, pipeline }: ServiceContext): TransferService {
  return {
    async importThreads(viewer, threads) {
      requireRole(viewer, 'admin');
      const counts: ImportCounts = { added: 0, changed: 0, unchanged: 0 };
      const batch: Thread[] = [];
      let posts = 0;
      const save = (): void => {
        store.transaction(() => batch.splice(0).forEach((thread) => counts[importThread(store, thread)]++));
        posts = 0;
        pipeline.wake();
      };
      try {
        for await (const thread of threads) {
          batch.push(await withCleanHtml(thread));
          posts += thread.posts.length;
          if (posts < POSTS_PER_TRANSACTION) continue;
          save();
          await yieldToOthers();
        }
      } finally {
        save();
      }
      return counts;
    },

    *exportThreads(viewer) {
      requireRole(viewer, 'admin');
      for (let ids = threadIdsAfter(store, 0, THREADS_PER_READ); ids.length > 0;) {
        for (const id of ids) {
          const thread = readThread(store, viewer, id);
          if (thread) yield toThreadFormat(thread);
        }
        ids = threadIdsAfter(store, Math.max(...ids), THREADS_PER_READ);
      }
    },
  };
}

async function withCleanHtml(thread: Thread): Promise<Thread> {
  if (!thread.posts.some(({ html }) => html)) return thread;
  const { cleanHtml } = await import('#crawler/read/cleanHtml');
  const posts = thread.posts.map((post) =>
    post.html ? { ...post, html: cleanHtml(post.html, thread.url) } : post,
  );
  return { ...thread, posts };
}

/** A file can make a thread private or hidden, but never shows what is stored as either. */
function importThread(store: Store, thread: Thread): Saved['change'] {
  const forumId = ensureForum(store, thread.forum);
  const { id, change } = saveThread(store, thread, { forumId, isPrivate: thread.private || undefined });
  if (thread.hidden) setThreadHidden(store, id, true);
  for (const { author, authorHidden } of thread.posts) {
    if (authorHidden && author) setAuthorHidden(store, forumId, author, true);
  }
  return change;
}

function toThreadFormat({
  url,
  forum,
  title,
  category,
  tags,
  audience,
  isHidden,
  posts,
}: StoredThread): Thread {
  return {
    ...{ url, forum, title, category, tags },
    private: audience === 'admins' || undefined,
    hidden: isHidden || undefined,
    posts: posts.map(toPostFormat),
  };
}

function toPostFormat({ rowId, judgment, isHidden, isAuthorHidden, ...post }: StoredPost): Post {
  return { ...post, authorHidden: isAuthorHidden || undefined };
}
