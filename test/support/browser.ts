import { AxeBuilder } from '@axe-core/playwright';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from './needs';

/** Chromium that speaks to nothing but the pages it is sent to. */
export function startBrowser() {
  return chromium.launch({
    executablePath: process.env.UNBURY_BROWSER ?? findProgram('chromium')!,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/**
 * A new visitor's tab, closed when the test ends. A request that would leave this machine is stopped and
 * listed in `outside`; script errors and breaches of the content security policy are listed in `errors`.
 */
export async function openTab(browser: Browser, baseURL: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ baseURL, ...options });
  onTestFinished(() => context.close());
  const outside: string[] = [];
  const errors: string[] = [];
  await context.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => {
      outside.push(route.request().url());
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (/content security policy/i.test(message.text())) errors.push(message.text());
  });
  return { page, context, outside, errors };
}

/** Waits until the page's scripts respond to keys and clicks. */
export async function ready(page: Page) {
  await page.locator('html[data-ready]').waitFor({ state: 'attached' });
}

export async function visit(page: Page, path: string) {
  const response = await page.goto(path);
  await ready(page);
  return response!;
}

/** No finding of axe at any level, in light and in dark, and no sideways scrolling at 360 px. */
export async function expectAccessible(page: Page) {
  const size = page.viewportSize()!;
  for (const [colorScheme, width] of [
    ['light', size.width],
    ['dark', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ ...size, width });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const findings = violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`,
    );
    expect(findings, `${page.url()} in ${colorScheme}`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(size);
}
