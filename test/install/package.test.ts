import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '#core/paths';
import { sharedPath } from '../support/needs';
import { parseLines, scratchFolder, start, startReplay } from '../support/processes';
import { startSampleServer } from '#services/sample/server';
import { scoreSite } from '../support/scoreSite';

const MOST_TARBALL_BYTES = 30_000_000;
const INSTALL_TIMEOUT_MS = 600_000;

async function succeed(program: string, args: string[], cwd: string) {
  const { code, stdout, stderr } = await start(program, args, { cwd, env: { JOBS: 'max' } }).finished;
  expect(code, stderr).toBe(0);
  return stdout;
}

/** Installs the package as a user would, into a folder outside the checkout. */
async function install(source: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'package.json'), '{"private":true}');
  await succeed('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source], folder);
  for (const unwanted of ['onnxruntime-node', '@tensorflow/tfjs-node', 'typescript']) {
    expect(existsSync(join(folder, 'node_modules', unwanted)), unwanted).toBe(false);
  }
  return folder;
}

/** The recorded phpBB site where the evaluation data is at hand, else the sample forum. */
async function startForum() {
  if (!existsSync(sharedPath('data'))) {
    const sample = await startSampleServer(0);
    onTestFinished(sample.close);
    const countThreads = (exported: string) => Promise.resolve(parseLines(exported).length);
    return { origin: sample.url, countThreads, threadCount: 41 };
  }
  const replay = await startReplay('phpbb');
  onTestFinished(async () => void (await replay.stop()));
  const countThreads = async (exported: string) => (await scoreSite('phpbb', exported)).threadsWhole;
  return { origin: replay.origin, countThreads, threadCount: 61 };
}

async function expectToCrawlAndServe(folder: string) {
  const unbury = join(folder, 'node_modules/.bin/unbury');
  const forum = await startForum();
  await succeed(unbury, ['crawl', forum.origin, '--delay', '0'], folder);
  const exported = await succeed(unbury, ['export'], folder);
  expect(await forum.countThreads(exported)).toBe(forum.threadCount);

  const server = start(unbury, ['serve', '--port', '0'], { cwd: folder });
  onTestFinished(async () => void (await server.stop()));
  const origin = await server.printed(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
  const thread = parseLines(exported).find(({ posts }) => posts.some((post) => post.prediction?.isAnswer));
  const query = new URLSearchParams({ q: thread.title }).toString();
  const { results } = await (await fetch(`${origin}/api/v1/search?${query}`)).json();
  const { threadId } = results.find(({ url }) => url === thread.url);

  const page = async (path: string) => {
    const response = await fetch(origin + path);
    expect(response.status, path).toBe(200);
    return response.text();
  };
  expect(await page(`/search?${query}`)).toContain(`/threads/${threadId}`);
  expect(await page(`/threads/${threadId}`)).toContain('This helped');
  const assets = (await page('/')).match(/\/_next\/static\/[^"\\]+/g) ?? [];
  expect(assets.length).toBeGreaterThan(2);
  for (const asset of new Set(assets)) await page(asset);
  expect(await server.stop()).toMatchObject({ code: 0 });
}

describe('the package, installed outside the checkout', { timeout: INSTALL_TIMEOUT_MS }, () => {
  it('crawls and serves from the tarball', async () => {
    const folder = scratchFolder();
    const packed = await succeed('npm', ['pack', '--silent', '--pack-destination', folder], packagePath());
    const tarball = join(folder, packed.trim().split('\n').at(-1)!);
    expect(statSync(tarball).size).toBeLessThan(MOST_TARBALL_BYTES);
    await expectToCrawlAndServe(await install(tarball));
  });

  it('builds itself, crawls and serves from a git address, at the last commit', async () => {
    await expectToCrawlAndServe(await install(`git+${pathToFileURL(packagePath()).href}`));
  });
});
