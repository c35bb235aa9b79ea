/** Crawls the four recorded sites with and without the engine files, and counts the requests. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '#core/paths';
import { OPERATOR } from '#core/viewer';
import { ThreadRunner } from '#workers/runners/threadRunner';
import { openCrawler } from '../test/crawl/openCrawler';

const SITES = process.argv.length > 2 ? process.argv.slice(2) : ['phpbb', 'mybb', 'nodebb', 'bbpress'];

const sitesPath = (name: string): string => packagePath('..', 'shared', 'data', 'sites', name);
const data = mkdtempSync(join(tmpdir(), 'unbury-bench-'));
const runner = new ThreadRunner();
const crawler = await openCrawler(data, runner);

function score(site: string): Record<string, number> {
  const file = join(data, 'threads.jsonl');
  writeFileSync(
    file,
    crawler
      .threads()
      .map((thread) => `${JSON.stringify(thread)}\n`)
      .join(''),
  );
  const output = execFileSync(process.execPath, [
    sitesPath('score.mjs'),
    sitesPath(`${site}.truth.json`),
    file,
  ]);
  return JSON.parse(output.toString().trim().split('\n').at(-1) ?? '') as Record<string, number>;
}

async function measure(site: string, origin: string, engine: string | null): Promise<object> {
  const requests = async (): Promise<number> =>
    ((await (await fetch(`${origin}/__stats`)).json()) as { requests: number }).requests;
  const before = await requests();
  const { id } = await crawler.crawl(origin, { engine });
  const first = (await requests()) - before;
  const {
    threads,
    threadsWhole,
    titlesRight,
    posts,
    authorsRight,
    datesRightToMinute,
    minimumRequests,
    ...faults
  } = score(site);
  await crawler.crawl(origin, { engine });
  const recrawl = (await requests()) - before - first;
  await crawler.forums.remove(OPERATOR, id);

  return {
    site,
    engine: engine ?? 'detected',
    whole: `${threadsWhole}/${threads}`,
    titles: titlesRight,
    authors: `${authorsRight}/${posts}`,
    dates: datesRightToMinute,
    polluted: (faults.pollutedByQuote ?? 0) + (faults.pollutedBySignature ?? 0),
    requests: `${first} (least ${minimumRequests})`,
    recrawl,
  };
}

const rows: object[] = [];
try {
  for (const site of SITES) {
    const replay = spawn(process.execPath, [sitesPath('replay.mjs'), sitesPath(`${site}.jsonl.br`)], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    try {
      const origin = String(await once(replay.stdout, 'data')).trim();
      for (const engine of [null, 'generic']) rows.push(await measure(site, origin, engine));
    } finally {
      replay.kill();
    }
  }
} finally {
  console.table(rows);
  await Promise.all([crawler.close(), runner.close()]);
  rmSync(data, { recursive: true });
}
