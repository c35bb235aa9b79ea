import { connectStore } from '#store/store';
import { PAGES_PER_THREAD, startForums } from '../forums';
import { installCrawlee } from '../peers';
import { COMMAND, measure, program, scratchFolder, type Usage } from '../processes';
import { atLeast, figure, note, sameMemory, type Finding, type Options } from '../report';
import { median, takeTurns } from '../timing';

const MOST_MIB = 500;

interface Crawled extends Usage {
  posts: number;
  pages: number;
}

type Contenders = Record<
  'crawlOnly' | 'pipeline' | 'crawleeInMemory' | 'crawleeOnDisk',
  () => Promise<Crawled>
>;

/** Each crawls the whole of one forum of about this many pages, with no delay. */
async function contendersFor(pages: number): Promise<Contenders> {
  const { origins, stats } = await startForums({
    hosts: 1,
    threadsPerHost: Math.round(pages / PAGES_PER_THREAD),
  });
  const origin = origins[0]!;

  async function ours(script: string, args: string[]): Promise<Crawled> {
    const [data, before] = [scratchFolder(), stats.pages];
    const usage = await measure(script, [...args, data]);
    const store = connectStore(data, { readonly: true });
    const posts = store.count('SELECT count(*) FROM posts');
    store.close();
    return { ...usage, posts, pages: stats.pages - before };
  }

  async function crawlee(queue: 'memory' | 'disk'): Promise<Crawled> {
    const before = stats.pages;
    const usage = await measure(program('crawlee'), [origin, queue], { cwd: scratchFolder() });
    return { ...usage, posts: Number(usage.stdout), pages: stats.pages - before };
  }

  return {
    crawlOnly: () => ours(program('crawlOnly'), [origin]),
    crawleeInMemory: () => crawlee('memory'),
    pipeline: () => ours(COMMAND, ['crawl', origin, '--delay', '0', '--data']),
    crawleeOnDisk: () => crawlee('disk'),
  };
}

/** Pages a CPU-second of whole processes, start-up included. */
export async function* crawl({ isQuick, runs }: Options): AsyncGenerator<Finding> {
  installCrawlee();
  const crawled = await takeTurns(runs, await contendersFor(isQuick ? 1000 : 3400));
  const all = Object.values(crawled).flat();
  if (new Set(all.map(({ posts }) => posts)).size > 1)
    throw new Error(
      `The crawls found different numbers of posts: ${all.map(({ posts }) => posts).join(', ')}.`,
    );
  // A request that the forum did not need earns nothing.
  const pages = Math.min(...all.map((run) => run.pages));
  note(`${pages} pages, ${all[0]!.posts} posts`);

  const rate = (some: Crawled[]): number => median(some.map(({ cpuSeconds }) => pages / cpuSeconds));
  const shown = (some: Crawled[]): string =>
    `${figure(rate(some))} (${figure(median(some.map(({ peakMiB }) => peakMiB)), 'MiB')})`;
  const compare = (what: string, ours: Crawled[], peer: string, theirs: Crawled[]): Finding => ({
    what: `${what}, pages a CPU-second`,
    ours: shown(ours),
    beside: `${peer} ${shown(theirs)}`,
    ...atLeast(rate(ours) / rate(theirs), 2),
  });
  yield compare(
    'crawl, extract and store',
    crawled.crawlOnly,
    'Crawlee, queue in memory',
    crawled.crawleeInMemory,
  );
  yield compare('the whole pipeline', crawled.pipeline, 'Crawlee as it comes', crawled.crawleeOnDisk);
}

/** The peak resident memory of `unbury crawl`. One run of each size, since the larger takes minutes. */
export async function* memory({ isQuick }: Options): AsyncGenerator<Finding> {
  const fewer = isQuick ? 1000 : 10_000;
  const peaks: number[] = [];
  for (const size of [fewer, 10 * fewer]) {
    const { peakMiB, pages, cpuSeconds } = await (await contendersFor(size)).pipeline();
    peaks.push(peakMiB);
    yield {
      what: `peak memory, ${figure(pages, 'pages')} at ${figure(pages / cpuSeconds)} a CPU-second`,
      ours: figure(peakMiB, 'MiB'),
      target: `under ${MOST_MIB} MiB`,
      isMet: peakMiB < MOST_MIB,
    };
  }
  const [small = NaN, large = NaN] = peaks;
  const shown = { ours: figure(large, 'MiB'), beside: figure(small, 'MiB') };
  yield { what: 'peak memory at ten times the pages', ...shown, ...sameMemory(large / small) };
}
