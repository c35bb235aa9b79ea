import { gzipSync } from 'node:zlib';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { expectAccessible, openTab, ready, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { startTestSite, type TestSite } from '../support/site';
import { FIX_COMMAND, marathon, printer, scanner, THREADS, unanswered } from './threads';

const titles = (page: Page) => page.locator('.result h2').allInnerTexts();
const authorsInView = (page: Page) => page.locator('#replies .post:visible .author').allInnerTexts();
const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name });

async function follow(page: Page, name: string | RegExp) {
  await Promise.all([page.waitForEvent('load'), link(page, name).first().click()]);
}

async function search(page: Page, query: string) {
  await page.getByRole('combobox').fill(query);
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
}

describeNeeding(['chromium'], 'the site in a browser', () => {
  let site: TestSite;
  let browser: Browser;
  let printerPath: string;
  const open = (options = {}) => openTab(browser, site.origin, options);

  beforeAll(async () => {
    [site, browser] = await Promise.all([startTestSite({ threads: THREADS }), startBrowser()]);
    printerPath = `/threads/${(await site.get('/api/v1/search?q=spooler')).results[0].threadId}`;
  });
  afterAll(() => Promise.all([site?.stop(), browser?.close()]));

  describe.each([true, false])('with JavaScript %s', (javaScriptEnabled) => {
    it('goes from the front page to the fix', async () => {
      const { page, errors, outside } = await open({ javaScriptEnabled });
      await page.goto('/');
      await search(page, 'spooler error 0x80070057');
      const result = page.locator('.result').first();
      expect(await result.locator('.snippet').innerText()).toContain(FIX_COMMAND);
      expect(await result.locator('.snippet mark').allInnerTexts()).toEqual(['spooler']);
      expect(await result.innerText()).toMatch(/print\.example[^]*Accepted[^]*Reply 5 of 7/);
      expect(await link(page, 'On the forum').first().getAttribute('href')).toBe(`${printer.url}#post-5`);

      await follow(page, printer.title);
      expect(await page.locator('.pinned .author').allInnerTexts()).toEqual(['fay', 'ana']);
      expect(await authorsInView(page)).toEqual(['fay', 'ana', 'cleo']);
      await page.getByText('3 me-too, 1 question').click();
      expect(await authorsInView(page)).toEqual(['fay', 'ana', 'cleo', 'ben', 'dev', 'eli', 'gus']);

      await follow(page, 'Posting order');
      expect(await authorsInView(page)).toEqual(['ben', 'cleo', 'dev', 'eli', 'fay', 'ana', 'gus']);
      expect([errors, outside]).toEqual([[], []]);
    });

    it('votes, reports and explains', async () => {
      const { page } = await open({ javaScriptEnabled });
      await (javaScriptEnabled ? visit(page, printerPath) : page.goto(printerPath));
      const fix = page.locator('#post-5');
      const helped = (pressed: boolean) => fix.getByRole('button', { name: 'This helped', pressed });
      await helped(false).click();
      await helped(true).waitFor();
      await page.reload();
      if (javaScriptEnabled) await ready(page);
      await helped(true).click();
      await helped(false).waitFor();

      await fix.getByRole('link', { name: 'Why?' }).click();
      expect(await fix.locator('.reasons').innerText()).toMatch(/accepted|label/i);
      await fix.getByRole('button', { name: 'This is mislabelled' }).click();
      await fix.getByText('Reported to the moderators').waitFor();
    });

    it('says why a vote failed', async () => {
      const { page } = await open({ javaScriptEnabled });
      await (javaScriptEnabled ? visit(page, printerPath) : page.goto(printerPath));
      await page
        .locator('#post-5 [name=postId]')
        .first()
        .evaluate((field: HTMLInputElement) => (field.value = 'gone'));
      await page.getByRole('button', { name: 'This helped' }).first().click();
      expect(await page.getByText('no longer in its thread').innerText()).toMatch(/reload the page/);
    });
  });

  it('filters and pages, with all state in the address', async () => {
    const { page } = await open();
    await page.goto('/search?q=printer');
    expect((await titles(page)).sort()).toEqual([printer.title, scanner.title]);
    expect(await page.locator('.unanswered-group h3').allInnerTexts()).toEqual([unanswered.title]);
    expect(await page.locator('.result', { hasText: scanner.title }).innerText()).toContain('Likely fix');

    await follow(page, 'Newest');
    expect(await titles(page)).toEqual([scanner.title, printer.title]);
    await follow(page, 'Best match');
    await follow(page, 'Past week 1');
    expect(await titles(page)).toEqual([scanner.title]);
    await follow(page, 'Past week 1');
    await follow(page, 'print.example 1');
    await follow(page, 'Solved 1');
    expect(page.url()).toBe(`${site.origin}/search?q=printer&forum=print.example&solved=true`);
    expect(await titles(page)).toEqual([printer.title]);

    await search(page, 'kettle');
    await follow(page, 'Search without filters');
    const first = await titles(page);
    await follow(page, 'Next');
    expect(page.url()).toBe(`${site.origin}/search?q=kettle&page=2`);
    expect([first.length, new Set([...first, ...(await titles(page))]).size]).toEqual([10, 12]);
  });

  it("lists a forum's answers from the front page", async () => {
    const { page } = await open();
    await page.goto('/');
    await follow(page, 'scan.example 1');
    expect(await titles(page)).toEqual([scanner.title]);
  });

  it('says when a query is empty, finds nothing, matches weakly or is misspelt', async () => {
    const { page } = await open({ javaScriptEnabled: false });
    for (const [q, words] of [
      ['?!*', 'There is nothing to search for'],
      ['zeppelin', 'No answers found'],
      ['stripes on zebras, okapis and marmots in Madagascar', 'These matches are weak'],
      ['sourdugh', 'Did you mean sourdough?'],
    ] as const) {
      await page.goto(`/search?${new URLSearchParams({ q })}`);
      expect(await page.locator('main').innerText()).toContain(words);
    }
  });

  it('suggests as one types', async () => {
    const { page } = await open();
    await visit(page, '/');
    await page.keyboard.type('spoo');
    await page.getByRole('option', { name: printer.title }).waitFor();
    await expectAccessible(page);
    await page.keyboard.press('ArrowDown');
    expect(await page.getByRole('option', { selected: true }).innerText()).toBe('spooler');
    await page.keyboard.press('Enter');
    await page.waitForURL('/search?q=spooler');
  });

  it('works from the keyboard', async () => {
    const { page } = await open();
    await visit(page, '/search?q=kettle');
    const [, second] = await titles(page);
    await page.keyboard.press('/');
    await page.keyboard.type('jk/');
    expect(await page.getByRole('combobox').inputValue()).toBe('jk/');
    for (const key of ['Escape', 'j', 'j', 'j', 'k']) await page.keyboard.press(key);
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    expect(await page.locator('h1').innerText()).toBe(second);

    await visit(page, printerPath);
    for (const key of 'jjjjjj') await page.keyboard.press(key);
    expect(await page.locator(':focus').innerText()).toContain('4 other replies');
  });

  it('folds a long question so that the fix is in view', async () => {
    const { page } = await open({ javaScriptEnabled: false });
    await page.goto(`/search?q=${marathon.url}`);
    const top = async () => (await page.locator('.pinned').boundingBox())!.y;
    expect(await top()).toBeLessThan(page.viewportSize()!.height);
    await page.getByText('Show the whole question').click();
    expect(await top()).toBeGreaterThan(page.viewportSize()!.height);
  });

  it('copies a code block', async () => {
    const { page } = await open({ permissions: ['clipboard-read', 'clipboard-write'] });
    await visit(page, printerPath);
    await page.getByRole('button', { name: 'Copy' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(FIX_COMMAND);
  });

  it('opens a pasted address, and reaches a quoted reply that is folded on another page', async () => {
    const { page } = await open({ javaScriptEnabled: false });
    await page.goto('/');
    await search(page, marathon.url);
    expect(await authorsInView(page)).toEqual(['jo']);
    await follow(page, /In reply to baker199/);
    expect(await page.locator(':target').innerText()).toContain('Flat loaf number 199');
    expect(await page.locator('.pager [aria-current]').innerText()).toBe('3');
  });

  it('keeps a chosen theme', async () => {
    const { page } = await open({ colorScheme: 'light' });
    const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
    await visit(page, '/help');
    await page.getByRole('button', { name: 'light and dark' }).click();
    await page.reload();
    expect(await scheme()).toBe('dark');
  });

  it('loads under 150 kB of compressed JavaScript on the results page', async ({ annotate }) => {
    const { page } = await open();
    const scripts: Promise<Buffer>[] = [];
    page.on('response', (response) => {
      if (response.request().resourceType() === 'script') scripts.push(response.body());
    });
    await visit(page, '/search?q=kettle');
    await page.waitForLoadState('networkidle');
    const inline = (await page.locator('script:not([src])').allTextContents()).join('');
    const sizes = [...(await Promise.all(scripts)), inline].map((script) => gzipSync(script).length);
    const total = sizes.reduce((sum, size) => sum + size);
    await annotate(`${Math.round(total / 1000)} kB`);
    expect(total).toBeGreaterThan(50_000);
    expect(total).toBeLessThan(150_000);
  });

  it('has no accessibility finding on any page', async () => {
    const { page, errors } = await open();
    const paths = ['/search?q=printer', '/search?q=zeppelin', '/help', '/nowhere', '/embed?q=printer'];
    for (const path of [...paths, `${printerPath}?post=4&show=why`]) {
      await visit(page, path);
      await expectAccessible(page);
    }
    expect(errors).toEqual([]);
  });
});
