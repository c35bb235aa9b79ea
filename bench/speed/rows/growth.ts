import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '#core/api/health';
import type { Thread } from '#core/thread';
import { readSources, threadMaker, type ThreadMaker } from '../../forum/content';
import { threadsHolding, writeThreads } from '../corpus';
import { COMMAND, measure, scratchFolder } from '../processes';
import { atMost, figure, sameMemory, type Finding, type Options } from '../report';
import { STAFF_PATHS, startSite, type Site } from '../site';
import { median, millisecondsOf, repeat } from '../timing';

const GROWTH = 10;
/** Ten times, with a fifth more for the noise of a single run. */
const ABOUT_AS_MUCH = 12;
const POLL_MS = 100;
const REQUESTS = 5;
const SHORTER_THREAD = 500;

/** What each task took, in milliseconds. */
type Times = Map<string, number>;

/** Each task at one size and at ten times that, through the command or the HTTP API. */
export async function* growth({ isQuick }: Options): AsyncGenerator<Finding> {
  const makeThread = threadMaker(await readSources(true), 4);
  const posts = isQuick ? 1000 : 6000;
  yield* compare(posts, (size) => folderTasks(threadsHolding(size, makeThread)));
  yield* compare(SHORTER_THREAD, (size) => threadTasks(longThread(size, makeThread)));
}

async function* compare(posts: number, run: (posts: number) => Promise<Times>): AsyncGenerator<Finding> {
  const [small, large] = [await run(posts), await run(GROWTH * posts)];
  for (const [task, time] of large)
    yield {
      what: `${task}, ${figure(GROWTH * posts, 'posts')}`,
      ours: figure(time, 'ms'),
      beside: `${figure(posts, 'posts')} ${figure(small.get(task)!, 'ms')}`,
      ...atMost(time / small.get(task)!, ABOUT_AS_MUCH),
    };
}

/** The peak memory of import and export, from a size at which the caches are full. */
export async function* streams({ isQuick }: Options): AsyncGenerator<Finding> {
  const makeThread = threadMaker(await readSources(true), 4);
  const posts = isQuick ? 3000 : 30_000;
  const peaksAt = async (size: number): Promise<Record<'import' | 'export', number>> => {
    const { data, peakMiB } = await imported(threadsHolding(size, makeThread));
    return { import: peakMiB, export: (await measure(COMMAND, ['export', '--data', data])).peakMiB };
  };
  const [small, large] = [await peaksAt(posts), await peaksAt(GROWTH * posts)];
  for (const task of ['import', 'export'] as const)
    yield {
      what: `peak memory of ${task}, ${figure(GROWTH * posts, 'posts')}`,
      ours: figure(large[task], 'MiB'),
      beside: `${figure(posts, 'posts')} ${figure(small[task], 'MiB')}`,
      ...sameMemory(large[task] / small[task]),
    };
}

async function imported(threads: Iterable<Thread>): Promise<{ data: string; time: number; peakMiB: number }> {
  const [file, data] = [await writeThreads(join(scratchFolder(), 'threads.jsonl'), threads), scratchFolder()];
  const { seconds, peakMiB } = await measure(COMMAND, ['import', file, '--data', data]);
  return { data, time: 1000 * seconds, peakMiB };
}

async function folderTasks(threads: Iterable<Thread>): Promise<Times> {
  const { data, time } = await imported(threads);
  const times: Times = new Map([['import', time]]);
  times.set('export', 1000 * (await measure(COMMAND, ['export', '--data', data])).seconds);
  const site = await startSite(data);
  for (const task of ['reindex', 'relabel'])
    times.set(task, await millisecondsOf(() => runToEnd(site, task)));
  for (const path of STAFF_PATHS) times.set(`\`${path}\``, await requestTime(site, path));
  await site.server.stop();
  return times;
}

async function threadTasks(thread: Thread): Promise<Times> {
  const { data, time } = await imported([thread]);
  const site = await startSite(data);
  const times: Times = new Map([
    ['one thread: import', time],
    ['one thread: page', await requestTime(site, '/threads/1')],
    ['one thread: API', await requestTime(site, '/api/v1/threads/1')],
    ['one thread: search', await requestTime(site, `/api/v1/search?q=${encodeURIComponent(thread.title)}`)],
    ['one thread: review queue', await requestTime(site, '/api/v1/review')],
  ]);
  await site.server.stop();
  return times;
}

function longThread(posts: number, makeThread: ThreadMaker): Thread {
  const threads = [...threadsHolding(posts, makeThread)];
  return { ...threads[0]!, posts: threads.flatMap((thread) => thread.posts).slice(0, posts) };
}

async function requestTime(site: Site, path: string): Promise<number> {
  return median(await repeat(REQUESTS, () => millisecondsOf(() => site.administer(path))));
}

async function runToEnd(site: Site, task: string): Promise<void> {
  await site.administer(`/api/v1/${task}`, {});
  for (;;) {
    const { queue, problems } = JSON.parse(await site.administer('/api/v1/status')) as Status;
    if (queue.toLabel + queue.toIndex === 0) return;
    if (problems[0]) throw new Error(problems[0].message);
    await sleep(POLL_MS);
  }
}
