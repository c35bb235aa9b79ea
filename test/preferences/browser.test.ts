import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addAccount } from '../support/accounts';
import { expectAccessible, openTab, ready, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { startTestSite, type TestSite } from '../support/site';
import { TWO_WAYS } from './threads';

describeNeeding(['chromium'], 'For you in a browser', () => {
  let site: TestSite;
  let browser: Browser;
  beforeAll(async () => {
    [site, browser] = await Promise.all([startTestSite({ threads: TWO_WAYS }), startBrowser()]);
  });
  afterAll(async () => {
    await browser.close();
    await site.stop();
  });

  const firstAnswer = (page: Page) => page.locator('.result .snippet').first().innerText();

  async function voteIn(page: Page, subject: string, postId: string) {
    const { results } = await site.get(`/api/v1/search?q=${subject}`);
    await visit(page, `/threads/${results[0].threadId}`);
    await page.locator(`#post-${postId}`).getByRole('button', { name: 'This helped' }).click();
    await page.getByRole('button', { name: 'This helped', pressed: true }).waitFor();
  }

  test('two visitors with opposite votes get different answers, and the same plain tab', async () => {
    const plainTabs = [];
    const personalAnswers = [];
    for (const postId of ['command', 'menu']) {
      const { page, errors } = await openTab(browser, site.origin);
      for (const subject of ['printer', 'webcam']) await voteIn(page, subject, postId);
      await visit(page, '/search?q=monitor+stopped+working');
      plainTabs.push(await page.locator('main').innerHTML());
      await page
        .getByRole('navigation', { name: 'Whose results' })
        .getByRole('link', { name: 'For you' })
        .click();
      await page.getByText('chosen from 2 votes').waitFor();
      expect(await page.locator('.result h2').first().innerText()).toContain('monitor');
      expect(await page.locator('.reason').first().innerText()).toMatch(
        /^You chose the answer .* 2 times out of 2\.$/,
      );
      personalAnswers.push(await firstAnswer(page));
      if (postId === 'menu') await expectAccessible(page);
      expect(errors).toEqual([]);
    }
    expect(plainTabs[0]).toContain('monitor');
    expect(plainTabs[0]).toBe(plainTabs[1]);
    expect(personalAnswers).toEqual([
      expect.stringContaining('sudo systemctl'),
      expect.stringContaining('Open Settings'),
    ]);
  });

  test('a newcomer answers the quick questions, blocks a forum, exports and erases', async () => {
    const { page, context } = await openTab(browser, site.origin);
    await visit(page, '/for-you');
    await page.getByText('Too little to go on yet').waitFor();
    await page.getByRole('link', { name: 'Answer 5 quick questions' }).click();
    await page.getByRole('link', { name: 'No preference' }).click();
    await page.getByText('Question 2 of 5').waitFor();
    await expectAccessible(page);
    expect(await context.cookies()).toEqual([]);
    for (const number of [2, 3, 4, 5]) {
      await page.getByText(`Question ${number} of 5`).waitFor();
      await ready(page);
      await page.locator('form', { hasText: 'Open Settings' }).getByRole('button').click();
    }
    await page.getByText('chosen from 4 votes').waitFor();
    await ready(page);
    expect(await firstAnswer(page)).toContain('Open Settings');
    expect(await page.locator('.tastes').innerText()).toContain('that uses menus and settings');
    await expectAccessible(page);

    await page
      .locator('aside')
      .getByRole('group', { name: 'forum.example' })
      .getByRole('button', { name: 'Block' })
      .click();
    await page.getByText('1 blocked forum').waitFor();
    expect(await page.locator('.result .forum-name').allInnerTexts()).not.toContain('forum.example');

    await visit(page, '/for-you/data');
    await expectAccessible(page);
    const downloading = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download as JSON' }).click();
    const exported = JSON.parse(readFileSync(await (await downloading).path(), 'utf8'));
    expect(exported.forums).toEqual([{ name: 'forum.example', stance: 'block' }]);
    expect(exported.votes).toEqual(
      Array(4).fill(expect.objectContaining({ postId: 'menu', isQuickAnswer: true })),
    );

    page.once('dialog', (dialog) => void dialog.accept());
    await page.getByRole('button', { name: 'Erase everything' }).click();
    await page.getByRole('button', { name: 'Take back' }).first().waitFor({ state: 'detached' });
    expect(await context.cookies()).toEqual([]);
  });

  test('it opens a pasted address and keeps a filter without words, as the plain tab does', async () => {
    const [{ threadId, url }] = (await site.get('/api/v1/search?q=printer')).results;
    const pasted = await fetch(`${site.origin}/for-you?${new URLSearchParams({ q: url }).toString()}`);
    expect(pasted.url).toBe(`${site.origin}/threads/${threadId}`);
    expect(await (await site.request('/for-you?within=week')).text()).toContain('Search results for you');
  });

  test('it works without JavaScript, and the history follows into an account', async () => {
    const { page, context } = await openTab(browser, site.origin, { javaScriptEnabled: false });
    await page.goto('/for-you/start');
    await page.locator('form', { hasText: 'sudo' }).getByRole('button').click();
    await page.getByText('Question 2 of 5').waitFor();
    const [token] = await context.cookies();
    const { email, password } = await addAccount(site, 'reader');
    await page.goto('/sign-in?next=/for-you');
    await page.locator('input[name=email]').fill(email);
    await page.locator('input[name=password]').fill(password);
    await page.locator('input[name=password]').press('Enter');
    await page.getByText('chosen from 1 vote').waitFor();
    const left = await site.request('/api/v1/for-you/data', {
      headers: { cookie: `${token!.name}=${token!.value}` },
    });
    expect(await left.json()).toEqual({ votes: [], forums: [] });
  });
});
