import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { describeNeeding, sharedPath } from '../support/needs';
import { startReplay } from '../support/processes';
import { scoreSite } from '../support/scoreSite';
import { startCrawler } from './crawling';

/** One board of each site, as its front page links to it. */
const BOARDS = {
  phpbb: '/viewforum.php?f=3',
  mybb: '/forumdisplay.php?fid=4',
  nodebb: '/category/6/automations',
  bbpress: '/forums/forum/themes/',
};

for (const [site, board] of Object.entries(BOARDS)) {
  describeNeeding(['shared'], `the recorded ${site} site`, () => {
    let replay: Awaited<ReturnType<typeof startReplay>>;
    let truth: {
      minimumRequests: number;
      threads: { title: string; board: string; path: string; posts: unknown[] }[];
    };
    beforeAll(async () => {
      truth = JSON.parse(readFileSync(sharedPath(`data/sites/${site}.truth.json`), 'utf8'));
      replay = await startReplay(site);
      return replay.stop.bind(null, 'SIGTERM');
    });

    describe.each([null, 'generic'])('with the engine %s', (engine) => {
      it('is crawled whole in few requests, and recrawled in fewer', async () => {
        const crawler = await startCrawler();
        const requestsOfCrawl = async () => {
          const before = (await replay.stats()).requests;
          expect((await crawler.crawl(replay.origin, { engine })).crawl?.engine).toBe(engine ?? site);
          return (await replay.stats()).requests - before;
        };
        expect(await requestsOfCrawl()).toBeLessThanOrEqual(1.2 * truth.minimumRequests);
        expect(await requestsOfCrawl()).toBeLessThanOrEqual(20);
        const score = await scoreSite(
          site,
          crawler
            .threads()
            .map((thread) => JSON.stringify(thread))
            .join('\n'),
        );
        expect(score).toMatchObject({
          threadsWhole: truth.threads.length,
          titlesRight: truth.threads.length,
          duplicateThreads: 0,
          authorsRight: score.posts,
          datesRightToMinute: score.posts,
          pollutedBySignature: 0,
          pollutedByQuote: 0,
        });
      });

      it('gives one thread for its address, and then one board for its own', async () => {
        const crawler = await startCrawler();
        const long = truth.threads.find(({ posts }) => posts.length > 20)!;
        await crawler.crawl(replay.origin + long.path, { engine });
        expect(crawler.threads().map(({ posts }) => posts.length)).toEqual([long.posts.length]);
        const { threads } = await crawler.crawl(replay.origin + board, { engine });
        const { title } = crawler.threads().at(-1)!;
        const name = truth.threads.find((thread) => thread.title === title)!.board;
        const expected = truth.threads.filter((thread) => thread.board === name || thread === long);
        expect(
          crawler
            .threads()
            .map((thread) => thread.title)
            .sort(),
        ).toEqual(expected.map((thread) => thread.title).sort());
        expect(threads).toBe(expected.length);
      });
    });
  });
}
