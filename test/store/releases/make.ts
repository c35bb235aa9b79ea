// Makes this version's data folder for `test/store/releases.test.ts`, with what it holds. Run it once for each release:
// npx tsx test/store/releases/make.ts
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { reviewRequestSchema } from '#core/api/moderation';
import { packagePath } from '#core/paths';
import { readSettings } from '#core/settings';
import { OPERATOR, type Viewer } from '#core/viewer';
import { finishBacklog, follow } from '#services/backlog';
import { closeServices, createServices } from '#services/index';
import { openInstallation } from '#services/installation';
import { startSampleServer } from '#services/sample/server';
import { DATABASE_FILE } from '#store/store';
import { version } from '../../../package.json';
import { ADMIN, contentsOf } from './contents';

const data = mkdtempSync(join(tmpdir(), 'unbury-release-'));
const installation = await openInstallation(readSettings({ data }, {}), { crawl: true });
const services = createServices(installation);
const ignore = () => undefined;

// With no schedule, so that opening the folder never sends a request.
const forum = await startSampleServer(0);
const { forumId } = await services.forums.add(OPERATOR, {
  url: forum.url,
  delaySeconds: 0,
  maxThreads: 14,
  recrawlHours: null,
  sweepPerDay: 0,
  weight: 2,
});
const isCrawling = () => services.forums.status(OPERATOR, forumId).state === 'crawling';
await follow(installation, () => (isCrawling() ? { task: '', done: 0, total: 0 } : undefined), ignore);
forum.close();
const posts = [
  { id: '1', author: 'ann', text: 'Where is the 鍵?' },
  { id: '2', author: 'bob', text: 'Under the mat.', label: 'answer' as const },
];
await services.transfer.importThreads(OPERATOR, [
  {
    url: 'https://staff.example/t/1',
    forum: 'staff.example',
    title: 'Spare key',
    tags: ['office'],
    private: true,
    posts,
  },
]);
await finishBacklog(installation, ignore);

const { id, name } = await services.users.add(OPERATOR, ADMIN);
const admin: Viewer = { role: 'admin', account: { id, name } };
const { key } = services.keys.issue(OPERATOR, { name: 'Script', role: 'reader' }, id);
services.site.update(admin, { name: 'Household answers' });
const { items } = services.moderation.review(admin, reviewRequestSchema.parse({ maxScore: 40, limit: 40 }));
const judged = items.map(({ threadId, postId }) => ({ threadId, postId, seen: 'none' as const }));
await services.moderation.judgeMany(admin, judged.slice(0, -5), 'answer');
await services.moderation.judgeMany(admin, judged.slice(-5), 'non-answer');
await services.learning.learn(admin);
const replyIn = async (threadId: string) => ({
  threadId,
  postId: (await services.threads.read(admin, threadId)).replies[0]!.id,
});
await services.votes.vote(admin, { ...(await replyIn('1')), helped: true });
await services.feedback.report(admin, await replyIn('2'));
await services.moderation.hideThread(admin, '3', true);
await services.takedowns.takeDown(admin, { scope: 'post', ...(await replyIn('4')) });
await finishBacklog(installation, ignore);

const contents = await contentsOf(services, admin);
await closeServices(services);
await installation.close();
const folder = packagePath('test/store/releases/fixtures', version);
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, `${DATABASE_FILE}.gz`), gzipSync(readFileSync(join(data, DATABASE_FILE))));
writeFileSync(join(folder, 'contents.json.gz'), gzipSync(JSON.stringify({ admin, key, contents })));
rmSync(data, { recursive: true });
