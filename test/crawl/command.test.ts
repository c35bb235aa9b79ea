import { expect, it } from 'vitest';
import { addAccount } from '../support/accounts';
import { parseLines, scratchFolder, startUnbury, unbury } from '../support/processes';
import { startTestSite } from '../support/site';
import { FakeForum, sizes, textsOf } from './fakeForum';

it('keeps its pace, and the pages of a long thread, across kill -9', async () => {
  const forum = new FakeForum([95]);
  const site = await forum.serve();
  const data = ['--data', scratchFolder()];
  const crawl = ['crawl', `${site.origin}/viewtopic.php?t=1`, '--delay', '0.3', ...data];
  const first = startUnbury(crawl);
  // A job ends after three seconds, so by now one has stored its pages.
  await expect.poll(() => site.requests.length).toBeGreaterThan(15);
  await first.stop('SIGKILL');
  expect((await unbury(crawl)).code).toBe(0);
  expect(textsOf(parseLines((await unbury(['export', ...data])).stdout))).toEqual(forum.texts());
  expect(site.paths(/start=5$/)).toHaveLength(1);
  expect(Math.min(...site.gaps())).toBeGreaterThanOrEqual(300);
});

it('keeps a limit and a paused crawl when serve restarts with the address, and lifts both on crawl', async () => {
  const { origin } = await new FakeForum(sizes(6)).serve();
  const data = scratchFolder();
  const forum = [origin, '--delay', '0', '--data', data];
  const stored = async () => parseLines((await unbury(['export', '--data', data])).stdout).length;
  const serveUntil = async (said: RegExp) => {
    const server = startUnbury(['serve', '--port', '0', ...forum]);
    await server.printed(said);
    await server.stop();
  };
  await unbury(['crawl', ...forum, '--max-threads', '2']);
  await serveUntil(/^127\.0\.0\.1:\d+: /m);
  expect(await stored()).toBe(2);

  const site = await startTestSite({ data });
  const { headers } = await addAccount(site, 'admin', 'Ada');
  expect((await site.send('POST', '/api/v1/crawls', { forumId: 1, action: 'pause' }, headers)).ok).toBe(true);
  await site.stop();
  await serveUntil(/stays paused/);

  await unbury(['crawl', ...forum]);
  expect(await stored()).toBe(6);
});
