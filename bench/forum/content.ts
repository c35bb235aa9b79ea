import { existsSync } from 'node:fs';
import { packagePath } from '#core/paths';
import type { Thread } from '#core/thread';
import { readThreads } from '#core/threadFile';
import { readSampleBoards } from '#services/sample/threads';

const UNLABELLED = packagePath('../shared/data/answers/helpforums.unlabelled.jsonl.gz');

const FIRST_DAY = Date.UTC(2016, 0, 1);
const MINUTE_MS = 60_000;
/** Post ids are the thread's number followed by three digits. */
export const MOST_POSTS = 1000;

export interface MadePost {
  id: number;
  author: string;
  createdAt: string;
  text: string;
}

export interface MadeThread {
  title: string;
  posts: MadePost[];
}

/** Thread number `n`, from 1. The same seed and number always give the same thread. */
export type ThreadMaker = (n: number) => MadeThread;

type Source = Pick<Thread, 'title'> & { posts: { author: string; text: string }[] };

/** Real threads where the evaluation data is at hand and wanted, else the sample forum's. */
export async function readSources(useRealText: boolean): Promise<Source[]> {
  if (!useRealText || !existsSync(UNLABELLED)) {
    return readSampleBoards()
      .flatMap(({ threads }) => threads)
      .map(({ title, posts }) => ({
        title,
        posts: posts.map(({ author, lines }) => ({ author, text: lines.join('\n') })),
      }));
  }
  const sources: Source[] = [];
  for await (const thread of readThreads(UNLABELLED)) sources.push(thread);
  return sources;
}

/** Once the sources run out, each question gets another thread's replies, so that no two threads are the same. */
export function threadMaker(sources: readonly Source[], seed: number): ThreadMaker {
  const sourceAt = (index: number): Source => sources[index % sources.length]!;
  return (n) => {
    const index = seed * 7919 + n;
    const round = Math.floor(n / sources.length);
    const [asked, answered] = [sourceAt(index), sourceAt(index + round * 101)];
    const [question, asker] = [asked.posts[0]!, answered.posts[0]!.author];
    const posts = [{ ...question, author: asker }, ...answered.posts.slice(1, MOST_POSTS)];
    return {
      title: asked.title,
      posts: posts.map(({ author, text }, position) => ({
        id: n * MOST_POSTS + position,
        author,
        createdAt: new Date(FIRST_DAY + (n * 30 + position * 7) * MINUTE_MS)
          .toISOString()
          .replace('.000', ''),
        text,
      })),
    };
  };
}
