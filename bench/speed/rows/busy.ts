import { setTimeout as sleep } from 'node:timers/promises';
import { paceDuring, startForums } from '../forums';
import { copyOfLargeFolder } from '../largeFolder';
import { timedQueries } from '../queries';
import { atMost, figure, type Finding, type Options } from '../report';
import { searchApi, startSite } from '../site';
import { median, oneByOne, p95, repeat } from '../timing';

const HOSTS = 100;
const QUERIES_PER_RUN = 160;
/** Between searches, so that a run spans several of the crawl's jobs. */
const PAUSE_MS = 15;
const SETTLING_MS = 6000;

/** The same titles through the HTTP API, at rest and then while that server crawls, labels and indexes. */
export async function* busy(options: Options): AsyncGenerator<Finding> {
  const forums = await startForums({ hosts: HOSTS, threadsPerHost: 2000, seed: 3 });
  const site = await startSite(await copyOfLargeFolder(options));
  const queries = await timedQueries(QUERIES_PER_RUN);
  const searchAll = async (): Promise<number> =>
    p95(await oneByOne(queries, ({ query }) => sleep(PAUSE_MS).then(() => site.time(searchApi(query)))));

  // Both halves then meet warm caches.
  await oneByOne(queries, ({ query }) => site.visit(searchApi(query)));
  const atRest = median(await repeat(options.runs, searchAll));
  await Promise.all(forums.origins.map((url) => site.administer('/api/v1/forums', { url })));
  await sleep(SETTLING_MS);
  let crawling = NaN;
  const pace = await paceDuring(
    forums,
    async () => (crawling = median(await repeat(options.runs, searchAll))),
  );
  yield {
    what: `search p95 during a crawl of ${HOSTS} hosts at ${figure(pace)} pages a second`,
    ours: figure(crawling, 'ms'),
    beside: `at rest ${figure(atRest, 'ms')}`,
    ...atMost(crawling / atRest, 1.5),
  };
}
