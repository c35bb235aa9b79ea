import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { expectAccessible, openTab, ready, startBrowser, visit } from '../support/browser';
import { describeNeeding, sharedPath } from '../support/needs';
import { parseLines } from '../support/processes';
import { startTestSite, type TestSite } from '../support/site';

describeNeeding(['chromium', 'shared'], 'real threads, labelled by the model', () => {
  let site: TestSite;
  let browser: Browser;
  let threads;

  beforeAll(async () => {
    const file = readFileSync(sharedPath('data/answers/helpforums.dev.jsonl.gz'));
    threads = parseLines(gunzipSync(file).toString()).map((thread) => ({
      ...thread,
      posts: thread.posts.map(({ label, kind, ...post }) => post),
    }));
    [site, browser] = await Promise.all([startTestSite({ threads }), startBrowser()]);
  });
  afterAll(() => Promise.all([site?.stop(), browser?.close()]));

  it('searches, shows an answer, and opens its thread reordered', async () => {
    const { page, errors, outside } = await openTab(browser, site.origin);
    await visit(page, '/');
    await page.keyboard.type('error after upgrade');
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    await ready(page);
    await expectAccessible(page);

    const buried = page.locator('.result', { hasText: /Likely fix[^]*Reply ([2-9]|\d\d+) of/ }).first();
    await Promise.all([page.waitForEvent('load'), buried.locator('h2 a').click()]);
    await ready(page);
    const thread = await site.get(`/api/v1${new URL(page.url()).pathname}`);
    const shown = await page
      .locator('#replies .post.answer')
      .evaluateAll((posts) => posts.map(({ id }) => id));
    const answers = thread.replies.filter(({ isAnswer }) => isAnswer);
    expect(shown.toSorted()).toEqual(answers.map(({ id }) => `post-${id}`).toSorted());
    expect(shown[0]).toBe(`post-${thread.pinnedId}`);
    expect(answers[0]).toMatchObject({ judge: 'model', badge: 'likely-fix' });

    await page.getByRole('link', { name: 'Why?' }).first().click();
    await page.locator('.reasons li').first().waitFor();
    await expectAccessible(page);
    expect([errors, outside]).toEqual([[], []]);
  });

  it('never shows a non-answer as the reply of a result', async () => {
    let checked = 0;
    for (const { title } of threads.slice(0, 20)) {
      const { results } = await site.get(`/api/v1/search?${new URLSearchParams({ q: title, limit: '3' })}`);
      for (const { threadId, postId } of results) {
        const { replies } = await site.get(`/api/v1/threads/${threadId}`);
        expect(replies.find(({ id }) => id === postId)).toMatchObject({ isAnswer: true, judge: 'model' });
        checked++;
      }
    }
    expect(checked).toBeGreaterThan(40);
  });
});
