import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { describeNeeding, sharedPath } from '../support/needs';
import { scratchFolder, start, startReplay } from '../support/processes';
import { startCrawler } from './crawling';

async function crawlSite(site: string, engine?: string) {
  const replay = await startReplay(site);
  onTestFinished(async () => void (await replay.stop()));
  const crawler = await startCrawler();
  const status = await crawler.crawl(replay.origin, { engine });
  const { requests } = await replay.stats();
  await crawler.crawl(replay.origin, { engine });
  const recrawl = (await replay.stats()).requests - requests;

  const file = join(scratchFolder(), 'threads.jsonl');
  writeFileSync(
    file,
    crawler
      .threads()
      .map((thread) => JSON.stringify(thread))
      .join('\n'),
  );
  const truthFile = sharedPath(`data/sites/${site}.truth.json`);
  const { stdout } = await start(process.execPath, [sharedPath('data/sites/score.mjs'), truthFile, file])
    .finished;
  const truth = JSON.parse(readFileSync(truthFile, 'utf8'));
  const score = JSON.parse(stdout.trim().split('\n').at(-1)!);
  return { status, requests, recrawl, truth, score };
}

describeNeeding(['shared'], 'the recorded sites', () => {
  it.each(['phpbb', 'mybb', 'nodebb', 'bbpress'])('crawls %s whole in few requests', async (site) => {
    const { status, requests, recrawl, truth, score } = await crawlSite(site);
    expect(status).toMatchObject({ state: 'done', threads: truth.threads.length, crawl: { engine: site } });
    expect(score).toMatchObject({
      threadsWhole: truth.threads.length,
      titlesRight: truth.threads.length,
      duplicateThreads: 0,
      authorsRight: score.posts,
      datesRightToMinute: score.posts,
      pollutedBySignature: 0,
      pollutedByQuote: 0,
    });
    expect(requests).toBeLessThanOrEqual(1.2 * truth.minimumRequests);
    expect(recrawl).toBeLessThanOrEqual(20);
  });
});
