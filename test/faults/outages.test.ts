import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createLog } from '#core/log';
import { packagePath } from '#core/paths';
import { startBullWorker } from '#workers/runners/bullWorker';
import { addAccount, signIn } from '../support/accounts';
import { describeNeeding } from '../support/needs';
import {
  scratchFolder,
  start,
  startMeilisearch,
  startUnbury,
  startValkey,
  unbury,
} from '../support/processes';
import { startTestSite } from '../support/site';
import { threadOf } from '../support/threads';
import { startWorker } from '../support/topologies';
import { expectHealthy, exportOf, inOrder, startForumsToDisturb, type Forums } from './crawling';

let forums: Forums;
beforeAll(async () => void (forums = await startForumsToDisturb()));
afterAll(() => forums.close());

function stoppedAfterTest<Program extends { stop(): Promise<unknown> }>(program: Program) {
  onTestFinished(async () => void (await program.stop()));
  return program;
}

async function expectToFinish(crawl: ReturnType<typeof startUnbury>, data: string) {
  const { code, stderr } = await crawl.finished;
  expect(code, stderr).toBe(0);
  expect(await exportOf(data)).toEqual(forums.undisturbed);
}

it('Ctrl-C stops a crawl, and the next run goes on from there', async () => {
  const data = scratchFolder();
  const pagesBefore = forums.stats.pages;
  const crawl = startUnbury(forums.crawl(data));
  await forums.afterPages(70, crawl.finished);
  expect(await crawl.stop('SIGINT')).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('nothing is lost'),
  });
  expect(forums.stats.pages - pagesBefore).toBeLessThan(forums.undisturbed.length);
  await expectToFinish(startUnbury(forums.crawl(data)), data);
});

it('two crawls on one data folder both finish, though the first is killed', async () => {
  const data = scratchFolder();
  const first = startUnbury(forums.crawl(data));
  await first.printed(/Crawling/);
  const second = startUnbury(forums.crawl(data));
  await second.printed(/Crawling|threads/);
  await first.stop('SIGKILL');
  await expectToFinish(second, data);
});

it('hostile hosts are refused by name while the others go on', async () => {
  const bomb = gzipSync(Buffer.alloc(200 * 2 ** 20));
  const hostile = createServer(({ url }, response) => {
    if (url === '/robots.txt') return void response.writeHead(404).end();
    response.setHeader('content-type', 'text/html');
    if (url === '/bomb/') response.setHeader('content-encoding', 'gzip').end(bomb);
    else response.end('<div>'.repeat(100_000));
  });
  await once(hostile.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hostile.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(hostile.address() as AddressInfo).port}`;
  const data = scratchFolder();
  const { code, stderr } = await unbury(
    forums.crawl(data).toSpliced(1, 0, `${origin}/bomb/`, `${origin}/nested/`),
  );
  expect(code).toBe(1);
  expect(stderr).toMatch(/\/bomb\/ .*large/);
  expect(stderr).toMatch(/\/nested\/ .*(nest|large)/);
  expect(await exportOf(data)).toEqual(forums.undisturbed);
});

/** A small disk of its own needs a mount namespace, which only Linux has and not every Linux allows. */
const IN_NAMESPACE = ['--map-root-user', '--mount', 'sh', '-c'];
const canMount = spawnSync('unshare', [...IN_NAMESPACE, 'mount -t tmpfs none /mnt']).status === 0;

it.runIf(canMount)('a full disk gets a sentence, and the crawl goes on once there is room', async () => {
  const disk = scratchFolder();
  const script = `mount -t tmpfs -o size=1500k none "$DISK"
    "$0" "$@"; echo "first run: $?" >&2
    mount -o remount,size=100m "$DISK"
    "$0" "$@" >&2 && "$0" "$1" export --data "$DISK"`;
  const args = [
    ...IN_NAMESPACE,
    script,
    process.execPath,
    packagePath('dist/unbury.js'),
    ...forums.crawl(disk),
  ];
  const { code, stdout, stderr } = await start('unshare', args, { env: { DISK: disk } }).finished;
  expect(stderr).toMatch(/^The disk that holds .* is full; free some space and run again\.\nfirst run: 1$/m);
  expect(code, stderr).toBe(0);
  expect(inOrder(stdout)).toEqual(forums.undisturbed);
});

it('a backup made during a crawl restores with its accounts, verdicts and adapted model, and the crawl goes on', async () => {
  const ownThreads = Array.from({ length: 40 }, (_, index) =>
    threadOf(`Fault ${index}`, [
      'ann: Why is it broken?',
      { author: 'bob', text: `Same here, number ${index}.`, verdict: 'answer' },
      { author: 'ann', text: 'Bump.', verdict: 'non-answer' },
    ]),
  );
  const site = stoppedAfterTest(await startTestSite({ threads: ownThreads }));
  const account = await addAccount(site, 'admin');
  expect(await (await site.send('POST', '/api/v1/learning', {}, account.headers)).json()).toMatchObject({
    state: 'live',
  });
  for (const url of forums.origins)
    await site.send('POST', '/api/v1/forums', { url, delaySeconds: 0.5 }, account.headers);
  await forums.afterPages(12, site.finished);

  const [backup, data] = [join(scratchFolder(), 'backup.db.gz'), scratchFolder()];
  expect((await unbury(['backup', backup, '--data', site.data])).code).toBe(0);
  await site.stop();
  expect(statSync(backup).mode & 0o077).toBe(0);
  expect((await unbury(['restore', backup, '--data', data])).code).toBe(0);
  expect((await exportOf(data)).length).toBeLessThan(ownThreads.length + forums.undisturbed.length);

  expect((await unbury(forums.crawl(data))).code).toBe(0);
  const restored = stoppedAfterTest(await startTestSite({ data }));
  const headers = await signIn(restored, account);
  const get = async (path: string) => (await restored.request(path, { headers })).json();
  expect((await get('/api/v1/verdicts')).verdicts).toHaveLength(80);
  expect((await get('/api/v1/learning')).adaptations).toMatchObject([{ state: 'live' }]);
  const texts = (threads) => threads.map(({ url, posts }) => [url, posts.map(({ text }) => text)]);
  expect(texts((await exportOf(data)).filter(({ forum }) => forum !== 'forum.example'))).toEqual(
    texts(forums.undisturbed),
  );
  await expectHealthy(data);

  const cutShort = join(scratchFolder(), 'cut.db');
  await unbury(['backup', cutShort, '--data', data]);
  writeFileSync(cutShort, readFileSync(cutShort).subarray(0, 200_000));
  const empty = scratchFolder();
  expect(await unbury(['restore', cutShort, '--data', empty])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('damaged or cut short'),
  });
  expect(existsSync(join(empty, 'unbury.db'))).toBe(false);
  expect(await unbury(['restore', backup, '--data', data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already holds data'),
  });
  expect(await unbury(['backup', backup, '--data', data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exists already'),
  });
});

describeNeeding(['valkey', 'meilisearch'], 'with Valkey and Meilisearch', () => {
  it('a crawl outlasts a flush of Redis, and both servers being replaced by empty ones', async () => {
    const [valkey, meilisearch] = await Promise.all([startValkey(), startMeilisearch()]);
    const [data, env] = [
      scratchFolder(),
      { REDIS_URL: valkey.url, MEILI_URL: meilisearch.url, MEILI_KEY: meilisearch.key },
    ];
    stoppedAfterTest(await startWorker(env));
    const crawl = startUnbury(forums.crawl(data), { env });
    await forums.afterPages(30, crawl.finished);
    const redis = new Redis(valkey.url);
    await redis.flushall().finally(() => redis.disconnect());
    await forums.afterPages(30, crawl.finished);
    await Promise.all([valkey.stop('SIGKILL'), meilisearch.stop('SIGKILL')]);
    await crawl.printed(/Redis at \S+ cannot be reached/);
    stoppedAfterTest(await startValkey(valkey.port));
    stoppedAfterTest(await startMeilisearch(meilisearch.port));
    await expectToFinish(crawl, data);
    const { indexes } = await (
      await fetch(`${meilisearch.url}/stats`, { headers: { authorization: `Bearer ${meilisearch.key}` } })
    ).json();
    expect(Object.values(indexes)).toMatchObject([
      { numberOfDocuments: expect.toSatisfy((count) => count >= forums.undisturbed.length) },
    ]);
  });

  it('two installations share both servers and a worker, and each finds only its own', async () => {
    const [valkey, meilisearch] = (await Promise.all([startValkey(), startMeilisearch()])).map(
      stoppedAfterTest,
    );
    const env = {
      REDIS_URL: valkey!.url,
      MEILI_URL: meilisearch!.url,
      MEILI_KEY: 'a-test-key-of-sufficient-length',
    };
    stoppedAfterTest(await startWorker(env));
    await Promise.all(
      forums.origins.map(async (origin) => {
        const data = scratchFolder();
        expect((await unbury(['crawl', origin, '--delay', '0', '--data', data], { env })).code).toBe(0);
        expect(await exportOf(data)).toEqual(forums.undisturbed.filter(({ url }) => url.startsWith(origin)));
        const { facets } = JSON.parse(
          (await unbury(['search', 'printer offline', '--json', '--data', data], { env })).stdout,
        );
        expect(facets.forums.map(({ name }) => name)).toEqual([new URL(origin).host]);
      }),
    );
  });

  it('a huge thread is labelled under a lock far shorter than its job', async () => {
    const valkey = stoppedAfterTest(await startValkey());
    const worker = await startBullWorker(valkey.url, {
      concurrency: 1,
      log: createLog({ logLevel: 'silent' }),
      lockMs: 200,
    });
    onTestFinished(() => worker.close());
    const huge = threadOf('A long thread', [
      'ann: Why?',
      ...Array.from(
        { length: 5000 },
        (_, index) => `user${index % 90}: ${'Try turning it off and on again. '.repeat(8)}`,
      ),
    ]);
    const data = scratchFolder();
    const { code, stderr } = await unbury(['import', '-', '--data', data], {
      env: { REDIS_URL: valkey.url },
      input: JSON.stringify(huge),
    });
    expect(code, stderr).toBe(0);
    expect((await exportOf(data))[0].posts.filter(({ prediction }) => prediction)).toHaveLength(5000);
  });
});
