import { expect, it } from 'vitest';
import { parseLines, scratchFolder, startUnbury, unbury } from '../support/processes';
import { FakeForum, textsOf } from './fakeForum';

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
