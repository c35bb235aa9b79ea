import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { freePort, parseLines, scratchFolder, unbury } from '../support/processes';
import { threadOf } from '../support/threads';

const KEPT = threadOf('Kept thread', [
  'ann: Why does my kettle leak?',
  'bob: Replace the seal under the lid.',
]);
const line = (thread: object) => `${JSON.stringify(thread)}\n`;

describe('bad input', () => {
  const data = scratchFolder();
  const brochure = createServer((_request, response) =>
    response
      .setHeader('content-type', 'text/html')
      .end('<title>Bakery</title><h1>Fresh bread</h1><p>Open daily from seven.</p>'),
  );
  let [brochurePort, closedPort, stored] = [0, 0, ''];
  const fileOf = (content: string | Buffer) => {
    const file = join(scratchFolder(), 'threads.jsonl');
    writeFileSync(file, content);
    return file;
  };

  beforeAll(async () => {
    await once(brochure.listen(0, '127.0.0.1'), 'listening');
    brochurePort = (brochure.address() as AddressInfo).port;
    closedPort = await freePort();
    await unbury(['import', '-', '--data', data], { input: line(KEPT) });
    stored = (await unbury(['export', '--data', data])).stdout;
    expect(stored).toContain('Replace the seal');
  });
  afterAll(() => void brochure.close());

  const closed = (scheme: string) => `${scheme}://127.0.0.1:${closedPort}`;
  it.each<[string, () => string[], RegExp, (() => Record<string, string>)?, number?]>([
    [
      'an address that is no forum',
      () => ['crawl', `http://127.0.0.1:${brochurePort}/`, '--delay', '0'],
      /check that this is a forum/,
    ],
    ['a refused connection', () => ['crawl', closed('http')], /refused/],
    [
      'a line that is not JSON',
      () => ['import', fileOf(`${line(KEPT)}\n{"url":`)],
      /threads\.jsonl, line 3 is not JSON/,
    ],
    [
      'a line that is no thread',
      () => ['import', fileOf(line({ ...KEPT, posts: [{ id: 'a' }] }))],
      /line 1: posts\.0\.text is wrong/,
    ],
    [
      'a script for an address',
      () => ['import', fileOf(line({ ...KEPT, url: 'javascript:alert(1)' }))],
      /line 1: url is wrong/,
    ],
    ['a missing file', () => ['import', 'nowhere.jsonl'], /nowhere\.jsonl does not exist/],
    [
      'a gzip file cut short',
      () => ['import', fileOf(gzipSync(line(KEPT)).subarray(0, 60))],
      /ends too soon/,
    ],
    ['a port in use', () => ['serve', '--port', String(brochurePort)], /is in use/],
    [
      'an unreachable Redis',
      () => ['import', fileOf(line(KEPT))],
      /Redis at 127\.0\.0\.1:\d+ cannot be reached/,
      () => ({ REDIS_URL: `redis://:hunter2@127.0.0.1:${closedPort}` }),
    ],
    [
      'an unreachable Redis, to a worker',
      () => ['worker'],
      /Redis at/,
      () => ({ REDIS_URL: closed('redis') }),
    ],
    [
      'an unreachable Meilisearch',
      () => ['serve', '--port', '0'],
      /Meilisearch/,
      () => ({ MEILI_URL: closed('http'), MEILI_KEY: 'hunter2' }),
    ],
    ['a malformed setting', () => ['export'], /REDIS_URL is not valid/, () => ({ REDIS_URL: 'hunter2' }), 2],
    ['a worker without Redis', () => ['worker'], /set REDIS_URL/, undefined, 2],
  ])(
    '%s gets one sentence with a remedy, and loses nothing',
    async (_name, args, cause, env = undefined, exitCode = 1) => {
      const { code, stdout, stderr } = await unbury([...args(), '--data', data], { env: env?.() });
      const said = stderr.split('\n').filter((text) => text.trim() && !/\d+%/.test(text));
      expect({ code, stdout, lines: said.length }, stderr).toEqual({ code: exitCode, stdout: '', lines: 1 });
      expect(said[0]).toMatch(cause);
      expect(said[0]).toMatch(/; .+\.$/);
      expect(stderr).not.toContain('hunter2');
      expect((await unbury(['export', '--data', data])).stdout).toBe(stored);
    },
  );

  it.each([
    [['frobnicate']],
    [['crawl']],
    [['crawl', 'http://127.0.0.1/', '--delay', 'soon']],
    [['serve', '--port', '70000']],
  ])('wrong usage exits 2: %j', async (args) => {
    expect(await unbury(args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--help'),
    });
  });

  it('says that an export is empty because the folder holds no forum', async () => {
    expect(await unbury(['export', '--data', scratchFolder()])).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('holds no forum'),
    });
  });

  it('stores and labels the lines before a bad one', async () => {
    const folder = scratchFolder();
    expect((await unbury(['import', '-', '--data', folder], { input: `${line(KEPT)}oops\n` })).code).toBe(1);
    const [thread] = parseLines((await unbury(['export', '--data', folder])).stdout);
    expect(thread.posts[1].prediction.isAnswer).toBe(true);
  });
});
