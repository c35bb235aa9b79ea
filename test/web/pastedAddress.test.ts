import { load } from 'cheerio';
import { expect, it, onTestFinished } from 'vitest';
import { startSeededForums } from '../../bench/forum/server';
import { scratchFolder, unbury } from '../support/processes';
import { startTestSite } from '../support/site';
import { startOtherSite } from './otherSite';

it('fetches a pasted thread that is not stored yet, but only from a forum that is crawled', async () => {
  // One forum before and after its fifth thread was posted.
  const seeded = (threadsPerHost: number) =>
    startSeededForums({ hosts: 1, threadsPerHost, useRealText: false });
  const [before, after] = await Promise.all([seeded(4), seeded(5)]);
  let today = before;
  const pageOf = async (path: string) => (await fetch(today.origins[0] + path)).text();
  const [forum, stranger] = await Promise.all([
    startOtherSite('text/html', pageOf),
    startOtherSite('text/html', pageOf),
  ]);
  onTestFinished(() => [before.close, after.close, forum.stop, stranger.stop].forEach((stop) => stop()));

  const data = scratchFolder();
  expect(await unbury(['crawl', forum.origin, '--delay', '0', '--data', data])).toMatchObject({ code: 0 });
  const site = await startTestSite({ data });
  onTestFinished(async () => void (await site.stop()));
  today = after;
  const paste = (origin: string) =>
    site.request(`/search?${new URLSearchParams({ q: ` ${origin}/viewtopic.php?t=5 ` })}`);

  const threadPath = (await paste(forum.origin)).headers.get('location');
  expect(threadPath).toMatch(/^\/threads\/\d+$/);
  const thread = await site.get(`/api/v1${threadPath}`);
  expect(thread.url).toContain('t=5');
  expect(thread.replies[0].judge).not.toBe('nobody');

  const asked = forum.requests.length;
  expect((await paste(forum.origin)).headers.get('location')).toBe(threadPath);
  expect(forum.requests).toHaveLength(asked);

  const refusal = load(await (await paste(stranger.origin)).text());
  expect(refusal('.notice').first().text()).toContain('no thread of a forum that this site searches');
  expect(stranger.requests).toEqual([]);
});
