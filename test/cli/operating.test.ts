import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '#core/paths';
import { openStore } from '#store/store';
import { addAccount } from '../support/accounts';
import { describeNeeding } from '../support/needs';
import { freePort, parseLines, scratchFolder, start, unbury } from '../support/processes';
import { startTestSite } from '../support/site';
import { threadOf } from '../support/threads';

const THREAD = threadOf('Kettle leaks', [
  'ann: Why does my kettle leak?',
  'bob: Replace the seal under the lid.',
]);
const read = (file: string) => readFileSync(packagePath(file), 'utf8');

describe('the sample forum', () => {
  it('is there to search at the first start, stays across starts, and goes when a real forum comes', async () => {
    const first = await startTestSite();
    const found = await first.get('/api/v1/search?q=washing+machine+will+not+drain');
    expect(found.results[0]).toMatchObject({
      isSample: true,
      snippet: expect.stringContaining('drain pump'),
    });
    expect((await first.get('/api/v1/overview')).forums).toMatchObject([{ isSample: true, threads: 41 }]);
    expect(await first.stop()).toMatchObject({ code: 0, stdout: `Unbury is ready at ${first.origin}\n` });

    const second = await startTestSite({ data: first.data });
    onTestFinished(async () => void (await second.stop()));
    expect((await second.get('/api/v1/search?q=washing+machine')).results[0].isSample).toBe(true);
    await unbury(['import', '-', '--data', first.data], { input: JSON.stringify(THREAD) });
    expect((await second.get('/api/v1/search?q=washing+machine')).results).toEqual([]);
    expect((await second.get('/api/v1/overview')).forums).toMatchObject([{ name: 'forum.example' }]);
  });
});

describe('settings', () => {
  it('are read from .env as Windows saves it, below what is set already', async () => {
    const [cwd, data] = [scratchFolder(), scratchFolder()];
    writeFileSync(
      join(cwd, '.env'),
      `\ufeffUNBURY_DATA=${data}\r\n${read('.env.example').replace('UNBURY_DATA=', '').replaceAll('\n', '\r\n')}`,
    );
    await unbury(['import', '-'], { cwd, input: JSON.stringify(THREAD) });
    expect(parseLines((await unbury(['export', '--data', data])).stdout)).toHaveLength(1);
    expect((await unbury(['export'], { cwd, env: { UNBURY_DATA: scratchFolder() } })).stdout).toBe('');
  });

  it('are all in .env.example and in the manual', () => {
    const names = new Set(read('core/settings.ts').match(/\b(?:UNBURY|REDIS|MEILI)_[A-Z_]+/g));
    expect(names.size).toBeGreaterThan(5);
    for (const name of names) {
      expect(read('.env.example')).toContain(`\n${name}=\n`);
      expect(read('docs/commands.md')).toContain(`\`${name}\``);
    }
  });
});

describe('doctor', () => {
  it('names each fault with its fix, and exits 1', async () => {
    const data = scratchFolder();
    await unbury(['import', '-', '--data', data], { input: JSON.stringify(THREAD) });
    expect(await unbury(['doctor', '--data', data], { env: { PATH: '' } })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^note +browser .*install Chromium/m),
    });

    const store = await openStore(data);
    store.run('DELETE FROM search_documents');
    store.close();
    const closed = `127.0.0.1:${await freePort()}`;
    const env = {
      REDIS_URL: `redis://${closed}`,
      MEILI_URL: `http://${closed}`,
      UNBURY_BROWSER: 'no-such-browser',
      UNBURY_MODEL: 'no-such-model',
    };
    const { code, stdout } = await unbury(['doctor', '--data', data], { env });
    const failures = stdout.split('\n').filter((line) => line.startsWith('failed'));
    expect(failures.map((line) => line.split(/ +/)[1])).toEqual([
      'model',
      'browser',
      'index',
      'redis',
      'meilisearch',
    ]);
    for (const line of failures) expect(line).toMatch(/; .+\.$/);
    expect(code).toBe(1);
  });
});

describe('docker-compose.yml', () => {
  it('publishes the site alone, on loopback, has no default secret, and checks the health of all', () => {
    const services = Object.entries<{ ports?: string[]; healthcheck?: object }>(
      parse(read('docker-compose.yml'), { merge: true }).services,
    );
    expect(services.flatMap(([name, { ports = [] }]) => ports.map((port) => `${name} ${port}`))).toEqual([
      'site ${PUBLISH:-127.0.0.1:3000}:3000',
    ]);
    expect(services.filter(([, { healthcheck }]) => !healthcheck)).toEqual([]);
    expect(new Set(read('docker-compose.yml').match(/(?<=\$\{\w*_(?:KEY|PASSWORD))../g))).toEqual(
      new Set([':?']),
    );
  });
});

describeNeeding(['valkey', 'meilisearch'], 'the stack', () => {
  it('runs the services of docker-compose.yml as processes, and stops them all', async () => {
    const data = scratchFolder();
    const stack = start(
      process.execPath,
      ['--import', 'tsx', 'scripts/stack.ts', '--port', '0', '--data', data],
      { cwd: packagePath() },
    );
    onTestFinished(async () => void (await stack.stop()));
    const origin = await stack.printed(/(?<=Unbury is ready at )\S+(?=\n)/);
    const { headers } = await addAccount({ data }, 'admin');
    const get = async (path: string) => (await fetch(origin + path, { headers })).json();
    await expect
      .poll(() => get('/api/v1/status'), { interval: 500 })
      .toMatchObject({
        workers: { runner: 'bullmq', count: 2 },
        index: { engine: 'meilisearch', documents: 41 },
      });
    expect((await get('/api/v1/search?q=radiator+cold')).results[0].snippet).toContain('trapped air');
    // The output closes only when every process that shares it has ended.
    expect((await stack.stop()).code).toBe(0);
  });
});
