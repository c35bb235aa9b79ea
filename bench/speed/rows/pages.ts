import { messageOf } from '#core/errors';
import { copyOfLargeFolder, postsOf } from '../largeFolder';
import { timedQueries } from '../queries';
import { figure, note, type Finding, type Options } from '../report';
import { searchApi, STAFF_PATHS, startSite, type Site } from '../site';
import { median, millisecondsOf, p95, repeat } from '../timing';

const CLIENTS = 20;
const RUN_MS = 2500;
/** Threads have more posts than this on average, so that every id below `posts / this` exists. */
const POSTS_PER_THREAD = 10;
const STAFF_REQUESTS = 5;

interface Load {
  perSecond: number;
  p95Ms: number;
  errors: number;
}

/** Whole pages over the large folder, with each client asking again as soon as it has its answer. */
export async function* pages(options: Options): AsyncGenerator<Finding> {
  const site = await startSite(await copyOfLargeFolder(options));
  const queries = await timedQueries(2000);
  const titleAt = (turn: number): string => queries[turn % queries.length]!.query;
  const paths: Record<string, (turn: number) => string> = {
    'search API': (turn) => searchApi(titleAt(turn)),
    'results page': (turn) => `/search?q=${encodeURIComponent(titleAt(turn))}`,
    'thread page': (turn) => `/threads/${((turn * 7919) % (postsOf(options) / POSTS_PER_THREAD)) + 1}`,
  };
  for (const [name, pathAt] of Object.entries(paths)) {
    let turn = 0;
    const all = await repeat(options.runs + 1, () => load(site, () => pathAt(turn++)));
    // The first run warms the server up, and only its errors count.
    const of = (field: keyof Load): number => median(all.slice(1).map((run) => run[field]));
    const errors = all.reduce((total, run) => total + run.errors, 0);
    yield {
      what: `${name}, ${CLIENTS} clients`,
      ours: `${figure(of('perSecond'))} a second, p95 ${figure(of('p95Ms'), 'ms')}, ${errors} errors`,
      target: 'no errors',
      isMet: errors === 0,
    };
  }
  for (const path of ['/', ...STAFF_PATHS]) {
    const times = await repeat(STAFF_REQUESTS, () => millisecondsOf(() => site.administer(path)));
    yield {
      what: `\`${path}\` over ${figure(postsOf(options), 'posts')}`,
      ours: figure(median(times), 'ms'),
    };
  }
}

async function load(site: Site, nextPath: () => string): Promise<Load> {
  const times: number[] = [];
  const failures: string[] = [];
  const endAt = performance.now() + RUN_MS;
  async function client(): Promise<void> {
    while (performance.now() < endAt)
      await site.time(nextPath()).then(
        (time) => times.push(time),
        (error: unknown) => failures.push(messageOf(error)),
      );
  }
  const elapsedMs = await millisecondsOf(() => Promise.all(Array.from({ length: CLIENTS }, client)));
  if (failures[0]) note(failures[0]);
  return { perSecond: (times.length / elapsedMs) * 1000, p95Ms: p95(times), errors: failures.length };
}
