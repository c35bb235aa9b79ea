import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openTab, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { startTestSite, type TestSite } from '../support/site';
import { startOtherSite } from './otherSite';
import { MARKUP, printer, scanner, threadWithMarkup } from './threads';

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>';

describeNeeding(['chromium'], 'the site among other origins', () => {
  let site: TestSite;
  let browser: Browser;
  let pictures: Awaited<ReturnType<typeof startOtherSite>>;
  let threadPath: string;

  beforeAll(async () => {
    pictures = await startOtherSite('image/svg+xml', () => PICTURE);
    const threads = [printer, scanner, threadWithMarkup(`${pictures.origin}/spring.svg`)];
    [site, browser] = await Promise.all([startTestSite({ threads }), startBrowser()]);
    threadPath = `/threads/${(await site.get('/api/v1/search?q=gramophone')).results[0].threadId}`;
  });
  afterAll(() => Promise.all([site?.stop(), browser?.close()]));
  afterAll(() => pictures?.stop());

  async function startHelpPage(html: string) {
    const helpPage = await startOtherSite(
      'text/html',
      () => `<!doctype html><title>Help</title><body>${html}`,
    );
    onTestFinished(() => helpPage.stop());
    return helpPage.origin;
  }

  it("keeps a forum's markup as text on every page, even with the policy off", async () => {
    const { page, errors, outside } = await openTab(browser, site.origin, { bypassCSP: true });
    const query = new URLSearchParams({ q: `gramophone ${MARKUP}` });
    for (const path of ['/', `/search?${query}`, `/embed?${query}`, threadPath]) {
      await visit(page, path);
      expect(await page.locator('main').textContent(), path).toContain(`Gramophone ${MARKUP}`);
      const active =
        'main :is(script, img, iframe, link, [onclick], [onerror], [onload], [href^="javascript" i])';
      expect(await page.locator(active).count(), path).toBe(0);
      expect(await page.evaluate(() => 'ran' in window), path).toBe(false);
    }
    expect(await page.locator('.pinned .author').first().textContent()).toBe(MARKUP);
    await page.getByRole('combobox').fill('gramoph');
    await page.getByRole('option', { name: `Gramophone ${MARKUP}` }).waitFor();
    expect([errors, outside]).toEqual([[], []]);
  });

  it('keeps it as text in a feed that a strict parser reads', async () => {
    const { page } = await openTab(browser, site.origin);
    const query = new URLSearchParams({ q: `wind gramophone \u0008${MARKUP}` });
    const feed = await (await site.request(`/api/v1/search.atom?${query}`)).text();
    const texts = await page.evaluate((xml) => {
      const parsed = new DOMParser().parseFromString(xml, 'application/xml');
      return [...parsed.querySelectorAll('parsererror, script, entry title, entry name')].map(
        (node) => node.textContent,
      );
    }, feed);
    expect(texts).toEqual([`Gramophone ${MARKUP}`, MARKUP]);
  });

  it('runs no inline handler under the policy', async () => {
    const { page, errors } = await openTab(browser, site.origin);
    await visit(page, '/help');
    await page.locator('h1').evaluate((heading) => heading.setAttribute('onclick', 'window.ran = 1'));
    await page.locator('h1').click();
    await expect.poll(() => errors).toHaveLength(1);
    expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  });

  it('loads nothing from another host until the reader asks for a picture', async () => {
    const { page, outside } = await openTab(browser, site.origin);
    await visit(page, threadPath);
    await page.waitForLoadState('networkidle');
    expect([pictures.requests, outside]).toEqual([[], []]);
    await page.getByRole('link', { name: 'Show picture' }).click();
    await page.getByRole('img', { name: 'The spring' }).waitFor();
    expect(pictures.requests).toEqual([{ url: '/spring.svg', referer: undefined }]);
  });

  it('is embedded with one tag on an allowed origin, searching the preset forums', async () => {
    const origin = await startHelpPage(
      `<script src="${site.origin}/embed.js" data-forums="scan.example" async></script>`,
    );
    await site.changeSettings({ embedOrigins: [origin] });
    const { page, context, errors } = await openTab(browser, origin);
    await page.goto('/');
    const frame = page.frameLocator('iframe');
    await frame.getByRole('combobox').fill('printer');
    await page.keyboard.press('Enter');
    await frame.locator('.result').waitFor();
    expect(await frame.locator('.result h2').allInnerTexts()).toEqual([scanner.title]);
    await expect.poll(async () => (await page.locator('iframe').boundingBox())?.height).toBeGreaterThan(200);

    const [tab] = await Promise.all([
      context.waitForEvent('page'),
      frame.getByRole('link', { name: scanner.title }).click(),
    ]);
    expect(await tab.locator('h1').innerText()).toBe(scanner.title);
    expect(errors).toEqual([]);
  });

  it('cannot be framed from any other origin, and no other page can be framed at all', async () => {
    const allowed = await startHelpPage(`<iframe src="${site.origin}/search?q=printer"></iframe>`);
    const other = await startHelpPage(`<script src="${site.origin}/embed.js"></script>`);
    await site.changeSettings({ embedOrigins: [allowed] });
    for (const origin of [allowed, other]) {
      const { page, errors } = await openTab(browser, origin);
      await page.goto('/');
      await expect.poll(() => errors.join()).toContain('frame-ancestors');
      expect(await page.frameLocator('iframe').getByRole('combobox').count()).toBe(0);
    }
  });
});
