import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { OPERATOR } from '#core/viewer';
import type { CrawlInput } from '#crawler/crawl/visits';
import { createCrawlStage } from '#workers/crawlStage';
import type { JobRunner } from '#workers/runners/runner';
import { ThreadRunner } from '#workers/runners/threadRunner';
import { Scheduler } from '#workers/scheduler';
import { startCrawler } from './crawling';
import { FakeForum, phpbbAddresses, textsOf } from './fakeForum';
import { serve } from './server';

/** The delay runs from the end of a response, so a loaded machine only widens the gaps. */
const DELAY_MS = 80;
const delaySeconds = DELAY_MS / 1000;

describe('requests to one host', () => {
  it('are a second apart by default', async () => {
    const site = await new FakeForum([7]).serve();
    await (await startCrawler()).crawl(`${site.origin}/viewtopic.php?t=1`, { delaySeconds: undefined });
    expect(site.requests).toHaveLength(3);
    expect(Math.min(...site.gaps())).toBeGreaterThanOrEqual(1000);
  });

  it('obey a Crawl-delay that is longer than the setting', async () => {
    const forum = new FakeForum([2, 7, 2]);
    forum.robots = `User-agent: *\nCrawl-delay: ${delaySeconds}`;
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(site.origin);
    expect((await crawler.crawl(site.origin)).crawl?.effectiveDelaySeconds).toBe(delaySeconds);
    expect(Math.min(...site.gaps())).toBeGreaterThanOrEqual(DELAY_MS);
  });

  it('stay spaced across two forums, and while another command on the data folder adds one', async () => {
    const forums = ['/a/', '/b/'].map((folder) => new FakeForum([2, 7, 2, 2, 2], phpbbAddresses(folder)));
    const site = await serve((url) => forums[0]!.page(url) ?? forums[1]!.page(url));
    const first = await startCrawler();
    const id = await first.add(`${site.origin}/a/`, { delaySeconds });
    const runner = new ThreadRunner();
    onTestFinished(() => runner.close());
    const second = await startCrawler({ data: first.data, crawl: false, runner });
    await Promise.all([second.crawl(`${site.origin}/b/`, { delaySeconds }), first.finish(id)]);
    expect(first.threads()).toHaveLength(10);
    expect(Math.min(...site.gaps())).toBeGreaterThanOrEqual(DELAY_MS);
  });

  it('are still spaced after the workers were away, and when each job is delivered twice', async () => {
    const forum = new FakeForum([2, 2, 2, 2]);
    const site = await forum.serve();
    const crawler = await startCrawler({ crawl: false });
    const id = await crawler.add(site.origin, { delaySeconds });
    const { local } = crawler.pipeline;
    let jobs = 0;
    const away = sleep(12 * DELAY_MS);
    const run = async (name: 'crawl', input: CrawlInput) => {
      jobs++;
      await away;
      return (await Promise.all([local.run(name, input), local.run(name, input)]))[0];
    };
    const scheduler = new Scheduler(
      [createCrawlStage({ ...crawler, runner: { run } as JobRunner })],
      crawler.log,
    );
    await away;
    expect(jobs).toBeLessThanOrEqual(1);
    await crawler.finish(id);
    await scheduler.stop();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(Math.min(...site.gaps())).toBeGreaterThanOrEqual(DELAY_MS);
  });

  it.each([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2000).toUTCString()],
  ])('wait out a Retry-After in %s, and are slower after the 429', async (_, retryAfter) => {
    const forum = new FakeForum([22]);
    let refused = -1;
    forum.intercept = (url) => {
      if (refused >= 0 || url.searchParams.get('start') !== '5') return undefined;
      refused = site.requests.length - 1;
      return { status: 429, headers: { 'retry-after': retryAfter() } };
    };
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(`${site.origin}/viewtopic.php?t=1`);
    const [wait, ...later] = site.gaps().slice(refused);
    expect(wait).toBeGreaterThanOrEqual(1000);
    expect(Math.min(...later)).toBeGreaterThanOrEqual(200);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });
});

describe('other hosts go on', () => {
  it.each([
    ['rests', { status: 429, headers: { 'retry-after': '600' } }],
    ['never answers', true],
  ] as const)('while one %s', async (_, answer) => {
    const slow = new FakeForum([2, 2, 2]);
    const crawler = await startCrawler();
    slow.intercept = (url) => (url.search === '?t=2' ? answer : undefined);
    const slowSite = await slow.serve();
    const slowId = await crawler.add(slowSite.origin);
    await expect.poll(() => slowSite.paths(/t=2/)).toHaveLength(1);
    expect(await crawler.crawl((await new FakeForum([2, 2]).serve()).origin)).toMatchObject({
      state: 'done',
      threads: 2,
    });
    expect(crawler.forums.status(OPERATOR, slowId).state).toBe('crawling');
    expect(slowSite.paths(/t=2/)).toHaveLength(1);
  });

  it('and a crawl ends when its host asks for a day of rest', async () => {
    const forum = new FakeForum([2, 2]);
    forum.intercept = (url) =>
      url.search === '?t=2' ? { status: 503, headers: { 'retry-after': '86400' } } : undefined;
    const site = await forum.serve();
    const crawler = await startCrawler();
    const failed = { state: 'failed', sentence: expect.stringContaining('asked for no requests until') };
    expect(await crawler.crawl(site.origin)).toMatchObject(failed);
    const requests = site.requests.length;
    await expect(crawler.crawl(site.origin)).rejects.toThrow(
      /has asked for a rest; try again in 86\d+ seconds/,
    );
    expect(site.requests).toHaveLength(requests);
  });
});
