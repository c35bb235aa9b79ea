import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Thread } from '#core/thread';
import type { MadeThread, ThreadMaker } from '../forum/content';

const FORUMS = 100;

export function asThread(n: number, { title, posts }: MadeThread): Thread {
  const forum = `forum-${n % FORUMS}.example.org`;
  return {
    ...{ url: `https://${forum}/viewtopic.php?t=${n}`, forum, title },
    posts: posts.map(({ id, author, createdAt, text }) => ({ id: String(id), author, createdAt, text })),
  };
}

/** The seeded forum's threads from the first, until they hold this many posts. */
export function* threadsHolding(posts: number, makeThread: ThreadMaker): Generator<Thread> {
  for (let n = 1, made = 0; made < posts; n++) {
    const thread = asThread(n, makeThread(n));
    made += thread.posts.length;
    yield thread;
  }
}

export async function writeThreads(file: string, threads: Iterable<Thread>): Promise<string> {
  await pipeline(function* () {
    for (const thread of threads) yield `${JSON.stringify(thread)}\n`;
  }, createWriteStream(file));
  return file;
}
