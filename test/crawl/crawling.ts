import { afterAll, onTestFinished } from 'vitest';
import { OPERATOR } from '#core/viewer';
import { ThreadRunner } from '#workers/runners/threadRunner';
import { scratchFolder } from '../support/processes';
import type { FakeForum } from './fakeForum';
import { openCrawler } from './openCrawler';

/** Starting a thread costs more than most of these tests, so a file's tests share theirs. */
const sharedRunner = new ThreadRunner();
afterAll(() => sharedRunner.close());

export async function startCrawler({ data = scratchFolder(), crawl = true, runner = sharedRunner } = {}) {
  const crawler = await openCrawler(data, runner, { crawl });
  onTestFinished(() => void crawler.close());
  return crawler;
}

/** Serves the forum and crawls it once. */
export async function crawled(forum: FakeForum, options = {}) {
  const site = await forum.serve();
  const crawler = await startCrawler();
  const { id } = await crawler.crawl(site.origin, options);
  /** Returns the requests that it took. */
  const again = async (action: 'recrawl' | 'sweep' | 'retry' = 'recrawl') => {
    const before = site.requests.length;
    crawler.forums.control(OPERATOR, id, action);
    await crawler.finish(id);
    return site.paths().slice(before);
  };
  return { site, crawler, id, again };
}
