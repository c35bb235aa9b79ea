import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { seededRandom } from '#ml/random';
import { describeNeeding } from '../support/needs';
import { scratchFolder, startUnbury, startValkey, unbury } from '../support/processes';
import { startWorker } from '../support/topologies';
import { expectHealthy, exportOf, startForumsToDisturb, type Forums } from './crawling';

/** `KILLS=50 npx vitest run test/faults/kills` is the full trial. */
const KILLS = Number(process.env.KILLS ?? 3);
const MOST_PAGES_BETWEEN = 40;

describe('kill -9 at random moments of a crawl', { timeout: 120_000 + KILLS * 30_000 }, () => {
  let forums: Forums;
  beforeAll(async () => void (forums = await startForumsToDisturb(Math.max(60, KILLS * 12))), 600_000);
  afterAll(() => forums.close());

  const random = seededRandom(8);
  async function aRandomMoment(ended: Promise<unknown>) {
    await forums.afterPages(1 + Math.floor(random() * MOST_PAGES_BETWEEN), ended);
    await sleep(random() * 40);
  }

  async function expectAsUndisturbed(data: string) {
    expect(await exportOf(data)).toEqual(forums.undisturbed);
    await expectHealthy(data);
  }

  it.each(['crawl', 'serve'])('of `%s` changes nothing in the end', async (command) => {
    const data = scratchFolder();
    const args =
      command === 'crawl' ? forums.crawl(data) : ['serve', '--port', '0', ...forums.crawl(data).slice(1)];
    for (let kill = 0; kill < KILLS; kill++) {
      const doomed = startUnbury(args);
      await aRandomMoment(doomed.finished);
      expect((await doomed.stop('SIGKILL')).code, `it had ended before kill ${kill + 1}`).toBeNull();
    }
    const { code, stderr } = await unbury(forums.crawl(data));
    expect(code, stderr).toBe(0);
    await expectAsUndisturbed(data);
  });

  describeNeeding(['valkey'], 'with workers', () => {
    it('of a worker changes nothing in the end', async () => {
      const valkey = await startValkey();
      const [data, env] = [scratchFolder(), { REDIS_URL: valkey.url }];
      let worker = await startWorker(env);
      onTestFinished(async () => void (await worker.stop().then(() => valkey.stop())));
      const crawl = startUnbury(forums.crawl(data), { env });
      await crawl.printed(/Crawling/);
      for (let kill = 0; kill < KILLS; kill++) {
        await aRandomMoment(crawl.finished);
        await worker.stop('SIGKILL');
        worker = await startWorker(env);
      }
      const { code, stderr } = await crawl.finished;
      expect(code, stderr).toBe(0);
      await expectAsUndisturbed(data);
    });
  });
});
