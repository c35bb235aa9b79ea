import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openTab, ready, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { parseLines, startReplay } from '../support/processes';
import { startTestSite } from '../support/site';
import { describeBothTopologies } from '../support/topologies';
import { join, press, shows } from './steps';

/** The recorded phpBB site. Each of its posts holds one word, such as zq200063, that no other does. */
const THREADS = 61;
const MARKER = /zq\d{6}/;

function untilTestEnds<Running extends { stop(): unknown }>(running: Running) {
  onTestFinished(async () => void (await running.stop()));
  return running;
}

async function tellStory(browser: Browser, env: Record<string, string>) {
  const forum = untilTestEnds(await startReplay('phpbb'));
  const site = untilTestEnds(await startTestSite({ env }));
  const [admin, moderator, visitor] = await Promise.all([1, 2, 3].map(() => openTab(browser, site.origin)));
  const { page } = admin!;
  const asAdmin = async (path: string) => (await admin!.context.request.get(path)).json();
  const settled = () =>
    expect
      .poll(() => asAdmin('/api/v1/status'), { timeout: 200_000, interval: 250 })
      .toMatchObject({
        state: 'ok',
        queue: { toFetch: 0, toLabel: 0, toIndex: 0 },
        workers: { runner: env.REDIS_URL ? 'bullmq' : 'threads' },
        index: { engine: env.MEILI_URL ? 'meilisearch' : 'sqlite', documents: THREADS, pending: 0 },
        forums: [{ state: 'done', threads: THREADS }],
      });

  // The printed link makes the first admin.
  await visit(page, await site.printed(/http\S+set-up\S+(?=\s)/));
  await join(page, 'Ann', 'Make the admin account');
  await page.waitForURL('/admin');
  await ready(page);

  // The preview shows the engine, robots.txt and a labelled thread, and stores nothing.
  await page.getByRole('textbox', { name: 'Add a forum' }).fill(forum.origin);
  await press(page, 'Preview');
  const sample = page.getByRole('region', { name: 'A sample thread' });
  expect(await sample.innerText()).toMatch(/\d+%[^]*zq\d{6}/);
  expect(await page.locator('.preview .facts').innerText()).toMatch(/Engine\s+phpBB[^]*robots\.txt\s+\w+/i);
  expect(
    (await asAdmin('/api/v1/forums')).forums.filter(({ isSample }: { isSample: boolean }) => !isSample),
  ).toEqual([]);

  // The crawl starts at the default pace, and its page follows it without a reload.
  await press(page, 'Start crawling');
  await page.waitForURL(/\/admin\/forums\/\d+$/);
  const forumPage = page.url();
  await ready(page);
  await shows(page, /^Crawling: [1-9]\d* threads?/);
  await press(page, 'Pause');
  await shows(page, /^Paused: /);
  const requestsIn = async (ms: number) => {
    const before = (await forum.stats()).requests;
    await page.waitForTimeout(ms);
    return (await forum.stats()).requests - before;
  };
  // The job under way may finish. After it, the forum hears nothing for over twice the delay.
  await expect.poll(() => requestsIn(2500)).toBe(0);
  expect((await asAdmin('/api/v1/crawls?state=paused')).crawls[0].threads).toBeLessThan(THREADS);

  await visit(page, `${forumPage}/settings`);
  const crawling = page.getByRole('region', { name: 'Crawling' });
  await crawling.getByLabel('Seconds between requests').fill('0');
  await crawling.getByRole('button', { name: 'Save' }).click();
  await shows(page, 'Saved.');
  await visit(page, forumPage);
  await press(page, 'Resume');
  await shows(page, `Up to date: ${THREADS} threads`);
  await settled();

  // An invited moderator lands in the review queue, and may not enter /admin.
  await visit(page, '/admin/people');
  await page.getByLabel('For whom').fill('Mo');
  await press(page, 'Make a link');
  const review = moderator!.page;
  await visit(review, await page.getByLabel('Invitation link').inputValue());
  await join(review, 'Mo', 'Accept the invitation');
  await review.waitForURL('/moderate');
  expect((await review.goto('/admin'))!.status()).toBe(403);

  // The model took this reply for no answer, so no search finds it until the moderator overturns that.
  await visit(review, '/moderate?maxScore=49');
  const underReview = review.locator('.under-review');
  while (!/Now: (?!Answer)/.test(await underReview.innerText())) await press(review, 'Skip');
  const [marker] = MARKER.exec(await underReview.innerText())!;
  const foundReplies = async () => {
    await visit(visitor!.page, `/search?q=%22${marker}%22`);
    const { results } = await site.get(`/api/v1/search?q=%22${marker}%22`);
    const cards = await visitor!.page.locator('.results article').allInnerTexts();
    return results.filter(
      ({ snippet }: { snippet: string }) =>
        snippet.includes(marker) && cards.some((card) => card.includes(marker)),
    );
  };
  expect(await foundReplies()).toEqual([]);
  const saved = review.waitForResponse(/\/api\/v1\/verdicts/);
  await review.keyboard.press('a');
  expect((await saved).status()).toBe(200);
  const [found] = await foundReplies();
  expect(found).toMatchObject({ answerProbability: 1 });

  // A recrawl, a revisit of every thread, a relabel and a reindex all leave the verdict standing.
  await visit(page, forumPage);
  for (const [button, leastRequests] of [
    ['Recrawl now', 1],
    ['Check old threads', THREADS],
  ] as const) {
    const before = (await forum.stats()).requests;
    await Promise.all([page.waitForResponse(/\/api\/v1\/crawls/), press(page, button)]);
    await settled();
    expect((await forum.stats()).requests - before).toBeGreaterThanOrEqual(leastRequests);
  }
  await visit(page, '/admin/health');
  for (const [button, count] of [
    ['Relabel', 'labelled'],
    ['Reindex', 'indexed'],
  ] as const) {
    const before = (await asAdmin('/api/v1/status')).done[count];
    await Promise.all([page.waitForResponse(/\/api\/v1\/re/), press(page, button)]);
    expect(await foundReplies()).toHaveLength(1);
    await settled();
    expect((await asAdmin('/api/v1/status')).done[count] - before).toBeGreaterThanOrEqual(THREADS);
  }
  expect(await foundReplies()).toMatchObject([{ postId: found.postId }]);
  const exported = parseLines(await (await admin!.context.request.get('/api/v1/export')).text());
  expect(exported.flatMap(({ posts }) => posts).filter(({ verdict }) => verdict)).toMatchObject([
    { id: found.postId, verdict: 'answer', prediction: { isAnswer: false } },
  ]);
  expect([admin!, moderator!, visitor!].flatMap(({ errors, outside }) => [...errors, ...outside])).toEqual(
    [],
  );
}

describeNeeding(['shared', 'chromium'], 'the whole story', () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await startBrowser()));
  afterAll(() => browser.close());

  describeBothTopologies(({ env }) => {
    it(
      'runs from the set-up link to a verdict that outlasts a recrawl',
      () => tellStory(browser, env),
      400_000,
    );
  });
});
