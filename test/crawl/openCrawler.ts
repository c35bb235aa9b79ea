import { setTimeout as sleep } from 'node:timers/promises';
import type { NewForum } from '#core/api/forums';
import { createLog } from '#core/log';
import { readSettings } from '#core/settings';
import { OPERATOR } from '#core/viewer';
import { createForumsService } from '#services/forums';
import { readRecord } from '#store/readThread';
import { openStore } from '#store/store';
import { createCrawlStage } from '#workers/crawlStage';
import type { JobRunner } from '#workers/runners/runner';
import { Scheduler } from '#workers/scheduler';

/** The crawl stage and the forums service on a real record, without labelling and indexing. The benchmark uses it too. */
export async function openCrawler(data: string, runner: JobRunner, { crawl = true } = {}) {
  const settings = readSettings({ data }, {});
  const log = createLog(settings);
  const store = await openStore(data);
  const scheduler = new Scheduler(crawl ? [createCrawlStage({ store, runner, settings, log })] : [], log);
  const pipeline = {
    local: runner,
    wake: () => scheduler.wake(),
    settle: () => Promise.resolve(),
    report: () => undefined,
  };
  const forums = createForumsService({ settings, store, log, pipeline });
  const add = async (url: string, options: Partial<NewForum> = {}) =>
    (await forums.add(OPERATOR, { url, delaySeconds: 0, ...options })).forumId;
  const finish = async (forumId: number) => {
    while (forums.status(OPERATOR, forumId).state === 'crawling') await sleep(20);
    return forums.status(OPERATOR, forumId);
  };
  return {
    ...{ data, settings, store, log, pipeline, forums, add, finish },
    crawl: async (url: string, options?: Partial<NewForum>) => finish(await add(url, options)),
    close: () => scheduler.stop().then(() => store.close()),
    /** Those that have not left the search, in the order stored. */
    threads: () =>
      store
        .column<number>('SELECT id FROM threads WHERE NOT is_gone ORDER BY id')
        .map((id) => readRecord(store, id)!),
  };
}
