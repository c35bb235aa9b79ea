import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import type { NewForum } from '#core/api/forums';
import { readSettings } from '#core/settings';
import { OPERATOR } from '#core/viewer';
import { createForumsService } from '#services/forums';
import { openInstallation } from '#services/installation';
import { readRecord } from '#store/readThread';
import { scratchFolder } from '../support/processes';

/** A real installation in this process, closed when the test ends. */
export async function startCrawler({ data = scratchFolder(), env = {}, crawl = true } = {}) {
  const installation = await openInstallation(readSettings({ data }, env), { crawl });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= installation.close());
  onTestFinished(close);
  const { store } = installation;
  const forums = createForumsService(installation);
  const finish = async (forumId: number) => {
    while (forums.status(OPERATOR, forumId).state === 'crawling') await sleep(20);
    return forums.status(OPERATOR, forumId);
  };
  return {
    ...installation,
    data,
    close,
    forums,
    finish,
    add: async (url: string, options: Partial<NewForum> = {}) =>
      (await forums.add(OPERATOR, { url, delaySeconds: 0, ...options })).forumId,
    async crawl(url: string, options: Partial<NewForum> = {}) {
      return finish(await this.add(url, options));
    },
    /** Those that have not left the search, in the order stored. */
    threads: () =>
      store
        .column<number>('SELECT id FROM threads WHERE NOT is_gone ORDER BY id')
        .map((id) => readRecord(store, id)!),
  };
}
