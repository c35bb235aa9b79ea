/** Crawls the four recorded sites with and without the engine files, and counts the requests. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLog } from '#core/log';
import { packagePath } from '#core/paths';
import { readSettings } from '#core/settings';
import { OPERATOR } from '#core/viewer';
import { createForumsService } from '#services/forums';
import { findCrawl } from '#store/crawls';
import { readRecord, threadIdsAfter } from '#store/readThread';
import { openStore } from '#store/store';
import { createCrawlStage } from '#workers/crawlStage';
import { ThreadRunner } from '#workers/runners/threadRunner';
import { Scheduler } from '#workers/scheduler';

const SITES = process.argv.length > 2 ? process.argv.slice(2) : ['phpbb', 'mybb', 'nodebb', 'bbpress'];

const sitesPath = (name: string): string => packagePath('..', 'shared', 'data', 'sites', name);
const data = mkdtempSync(join(tmpdir(), 'unbury-bench-'));
const settings = readSettings({ data }, {});
const [store, log, runner] = [await openStore(data), createLog(settings), new ThreadRunner()];
const scheduler = new Scheduler([createCrawlStage({ store, runner, settings, log })], log);
const pipeline = {
  local: runner,
  wake: () => scheduler.wake(),
  settle: () => Promise.resolve(),
  report: () => undefined,
};
const forums = createForumsService({ settings, store, log, pipeline });

async function crawl(url: string, engine: string | null): Promise<number> {
  const { forumId } = await forums.add(OPERATOR, { url, engine, delaySeconds: 0 });
  while (findCrawl(store, forumId)?.state === 'crawling') await sleep(25);
  return forumId;
}

function score(site: string): Record<string, number> {
  const file = join(data, 'threads.jsonl');
  writeFileSync(
    file,
    threadIdsAfter(store, 0, 1000)
      .map((id) => `${JSON.stringify(readRecord(store, id))}\n`)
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
  const forumId = await crawl(origin, engine);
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
  await crawl(origin, engine);
  const recrawl = (await requests()) - before - first;
  await forums.remove(OPERATOR, forumId);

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
  await Promise.all([scheduler.stop(), runner.close()]);
  store.close();
  rmSync(data, { recursive: true });
}
