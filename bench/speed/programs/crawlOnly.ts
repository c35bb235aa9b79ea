// `unbury crawl` with the crawl stage alone, which no command offers: nothing is labelled or indexed.
// Usage: crawlOnly ORIGIN DATA
import { readSettings } from '#core/settings';
import { OPERATOR } from '#core/viewer';
import { follow } from '#services/backlog';
import { createForumsService } from '#services/forums';
import { openInstallation } from '#services/installation';
import { createCrawlStage } from '#workers/crawlStage';
import { Scheduler } from '#workers/scheduler';

const [url = '', data] = process.argv.slice(2);
const installation = await openInstallation(readSettings({ data }));
const forums = createForumsService(installation);
const { forumId } = await forums.add(OPERATOR, { url, delaySeconds: 0 });
const stage = createCrawlStage({ ...installation, runner: installation.pipeline.local });
const scheduler = new Scheduler([stage], installation.log);
await follow(
  installation,
  () => {
    const { state, done, total } = forums.status(OPERATOR, forumId);
    return state === 'crawling' ? { task: 'Crawling', done, total } : undefined;
  },
  () => undefined,
);
await scheduler.stop();
await installation.close();
