import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { addAccount, signInAs } from '../support/accounts';
import { expectAccessible, openTab, ready, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { startTestSite, type TestSite } from '../support/site';

describeNeeding(['chromium'], 'a moderator in the browser', () => {
  let browser: Browser;
  let site: TestSite;
  let colleague: Record<string, string>;
  beforeAll(async () => {
    [browser, site] = await Promise.all([startBrowser(), startTestSite()]);
    colleague = (await addAccount(site, 'moderator', 'Max')).headers;
  });
  afterAll(() => Promise.all([browser.close(), site.stop()]));

  const get = async (path: string) => (await site.request(path, { headers: colleague })).json();
  const verdictOn = async ({ threadId, postId }) =>
    (await get('/api/v1/verdicts')).verdicts.find(
      (other) => other.threadId === threadId && other.postId === postId,
    )?.verdict;
  const search = async (q: string) =>
    (await site.get(`/api/v1/search?${new URLSearchParams({ q }).toString()}`)).results;

  async function open(path: string, role: 'moderator' | 'admin' = 'moderator', options = {}) {
    const tab = await openTab(browser, site.origin, options);
    await signInAs(site, tab.context, role, 'Mia');
    await tab.page.goto(path);
    return tab;
  }

  it('works through a batch by key and by touch, with undo', async () => {
    const [first, second, third] = (await get('/api/v1/review?limit=3')).items;
    const { page, errors } = await open('/moderate?limit=3', 'moderator', { hasTouch: true });
    await ready(page);
    const underReview = () => page.locator('.under-review').getAttribute('id');
    await page.locator('.reasons').waitFor();
    await expectAccessible(page);

    await page.keyboard.press('s');
    await expect.poll(underReview).toBe(`post-${second.postId}`);
    await expect.poll(() => verdictOn(first)).toBe('solution');
    await page.keyboard.press('u');
    await expect.poll(underReview).toBe(`post-${first.postId}`);
    await expect.poll(() => verdictOn(first)).toBeUndefined();

    await page.getByRole('button', { name: 'Non-answer' }).tap();
    await page.keyboard.press('Shift+O');
    await page.keyboard.press('l');
    await page.getByRole('heading', { name: 'That was the whole batch' }).waitFor();
    await expect
      .poll(() => Promise.all([first, second, third].map(verdictOn)))
      .toEqual(['non-answer', 'outdated', undefined]);
    await page.getByRole('button', { name: 'Next batch' }).click();
    await page.getByText('0 of 3 done').waitFor();
    expect([first, second, third].map(({ postId }) => `post-${postId}`)).not.toContain(await underReview());
    expect(errors).toEqual([]);
  });

  it('is told when a colleague got there first, and may then overrule', async () => {
    const [item] = (await get('/api/v1/review?limit=2')).items;
    const { page } = await open('/moderate?limit=2');
    await ready(page);
    await site.send(
      'POST',
      '/api/v1/verdicts',
      { threadId: item.threadId, postId: item.postId, verdict: 'answer' },
      colleague,
    );
    await page.keyboard.press('x');
    await page.getByText(/^Max.* marked this reply as an answer after you opened it/).waitFor();
    expect(await verdictOn(item)).toBe('answer');
    await page.keyboard.press('x');
    await expect.poll(() => verdictOn(item)).toBe('spam');
  });

  it('gives many one verdict, filtered by kind, and undoes one from the log', async () => {
    const { items } = await get('/api/v1/review?kind=thanks&maxScore=20');
    expect(items.length).toBeGreaterThan(5);
    const { page } = await open('/moderate');
    await page.getByText('Filter the queue').click();
    await page.getByLabel('kind').selectOption('thanks');
    await page.getByLabel('Score up to').fill('20');
    await page.getByRole('button', { name: 'Apply' }).click();
    await page.waitForURL(/kind=thanks/);
    await ready(page);
    await page.getByRole('button', { name: 'Review as a list' }).click();
    expect(new Set(await page.locator('.review-list .badge').allInnerTexts())).toEqual(
      new Set(['Spot check']),
    );
    await page.getByLabel('Tick all').check();
    await expectAccessible(page);
    await page.keyboard.press('n');
    await expect.poll(() => Promise.all(items.map(verdictOn))).toEqual(items.map(() => 'non-answer'));

    await visit(page, '/moderate/log');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Undo' }).first().click();
    await expect.poll(() => verdictOn(items.at(-1))).toBeUndefined();
  });

  // Searches reorder the queue a moment later, so the tests that search come after those that read it.
  it('overturns a label and hides a thread from its page, without JavaScript', async () => {
    const [{ threadId }] = await search('washing machine E18');
    expect(await search('"watching this thread"')).toEqual([]);
    const { page } = await open(`/threads/${threadId}?order=posted`, 'moderator', {
      javaScriptEnabled: false,
    });
    const reply = page.locator('article', { hasText: 'watching this thread' });
    await reply.getByText('Moderate').click();
    await reply.getByRole('button', { name: 'Answer', exact: true }).click();
    await expect
      .poll(() => search('"watching this thread"'))
      .toMatchObject([{ threadId, snippet: expect.stringContaining('watching') }]);

    await page.locator('.question').getByText('Moderate').click();
    expect(await page.getByRole('button', { name: /Take down/ }).count()).toBe(0);
    await page.getByRole('button', { name: 'Hide this thread' }).click();
    await expect.poll(async () => (await site.request(`/threads/${threadId}`)).status).toBe(404);
    await page.goto('/moderate/hidden');
    await page.getByRole('button', { name: 'Show again' }).click();
    await expect.poll(async () => (await site.request(`/threads/${threadId}`)).status).toBe(200);
    expect(await (await site.request(`/threads/${threadId}`)).text()).not.toContain('Hide this');
  });

  it('as an admin, takes a post down after confirming', async () => {
    const [{ threadId }] = await search('leafcutter');
    const { page } = await open(`/threads/${threadId}?order=posted`, 'admin');
    await ready(page);
    const reply = page.locator('article', { hasText: 'It is a leafcutter bee' }).first();
    await reply.getByText('Moderate').click();
    await expectAccessible(page);
    page.once('dialog', (dialog) => void dialog.accept());
    await reply.getByRole('button', { name: 'Take down this post' }).click();
    await reply.waitFor({ state: 'detached' });
    expect(await search('leafcutter')).toEqual([]);
    expect(await (await site.request('/api/v1/search.atom?q=rose+leaves')).text()).not.toContain(
      'leafcutter',
    );
  });

  it('takes nothing down unconfirmed, before the scripts have loaded', async () => {
    const [{ threadId }] = await search('towels smell musty');
    const { page } = await open('/help', 'admin');
    await page.route('**/_next/**/*.js', (route) => route.abort());
    await page.goto(`/threads/${threadId}`);
    await page.locator('.question').getByText('Moderate').click();
    const form = page.locator('form', { hasText: 'Take down this thread' });
    await form.getByRole('button').click();
    expect(await form.evaluate((element: HTMLFormElement) => element.checkValidity())).toBe(false);
    expect((await site.request(`/threads/${threadId}`)).status).toBe(200);
  });

  it('takes nothing down unconfirmed, without JavaScript', async () => {
    const [{ threadId }] = await search('towels smell musty');
    const status = async () => (await site.request(`/threads/${threadId}`)).status;
    const { page } = await open(`/threads/${threadId}`, 'admin', { javaScriptEnabled: false });
    await page.locator('.question').getByText('Moderate').click();
    const form = page.locator('form', { hasText: 'Take down this thread' });
    await form.getByRole('button').click();
    expect(await status()).toBe(200);
    await form.locator('[type=checkbox]').check();
    await form.getByRole('button').click();
    await expect.poll(status).toBe(404);
  });

  it('teaches the model a forum’s own rule, and rolls that back', async () => {
    const scoreOfThanks = async () => {
      const [{ threadId }] = await search('radiator cold at the top');
      return (await site.get(`/api/v1/threads/${threadId}`)).replies.find(({ text }) =>
        text.includes('gurgles as well'),
      ).answerProbability;
    };
    const before = await scoreOfThanks();
    // These moderators keep most chatter, which the shipped model does not.
    const { items } = await get('/api/v1/review?maxScore=40&limit=200');
    const posts = items
      .filter(({ title }) => !title.includes('Radiator'))
      .map(({ threadId, postId }) => ({ threadId, postId }));
    await site.send(
      'POST',
      '/api/v1/verdicts/bulk',
      { posts: posts.slice(0, -5), verdict: 'answer' },
      colleague,
    );
    await site.send(
      'POST',
      '/api/v1/verdicts/bulk',
      { posts: posts.slice(-5), verdict: 'non-answer' },
      colleague,
    );

    const { page } = await open('/moderate/learning');
    await ready(page);
    await page.getByRole('button', { name: 'Learn from verdicts' }).click();
    await page.getByText('Live', { exact: true }).waitFor();
    await expectAccessible(page);
    await expect.poll(scoreOfThanks).toBeGreaterThan(before);
    await page.getByText('still to be labelled').waitFor({ state: 'detached' });
    await page.getByRole('button', { name: 'Roll back' }).click();
    await page.getByText('Rolled back').waitFor();
    await expect.poll(scoreOfThanks).toBeCloseTo(before, 3);
  });
});
