import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { addAccount, signInAs } from '../support/accounts';
import { expectAccessible, openTab, ready, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { startTestSite, type TestSite } from '../support/site';
import { threadOf } from '../support/threads';
import { BROKEN_THREAD, COOKIE, startMembersForum } from './membersForum';
import { join, press, shows } from './steps';

const threads = [
  threadOf('Kettle hums', [
    'Ann: My kettle hums.',
    { author: 'Bob', text: 'Descale the kettle.', label: 'answer' },
  ]),
];

/** Fills in a panel's form and waits until it is saved. */
async function save(
  page: Page,
  heading: string,
  fill: (panel: ReturnType<Page['locator']>) => Promise<unknown>,
) {
  const panel = page.getByRole('region', { name: heading, exact: true });
  await fill(panel);
  await panel.getByRole('button', { name: 'Save' }).click();
  await panel.getByText('Saved.').waitFor();
}

describeNeeding(['chromium'], 'the pages of accounts and admins', () => {
  let browser: Browser;
  let site: TestSite;
  beforeAll(async () => {
    [browser, site] = await Promise.all([startBrowser(), startTestSite({ threads })]);
  });
  afterAll(() => Promise.all([browser.close(), site.stop()]));

  async function open(role?: 'admin') {
    const { page, context, errors, outside } = await openTab(browser, site.origin);
    page.on('dialog', (dialog) => void dialog.accept());
    onTestFinished(() => expect([...errors, ...outside]).toEqual([]));
    if (role) await signInAs(site, context, role);
    return { page, get: async (path: string) => (await context.request.get(path)).json() };
  }

  it('leads from /admin to the set-up link while there is no admin', async () => {
    const { page } = await open();
    await visit(page, '/admin');
    await shows(page, 'This site has no admin yet');
    await visit(page, await site.printed(/http\S+set-up\S+(?=\s)/));
    await expectAccessible(page);
    expect((await visit(page, '/set-up?token=guessed')).status()).toBe(404);
  });

  it('signs in, returns to the page that asked, and manages the account', async () => {
    const { page } = await open();
    const { email, password } = await addAccount(site, 'reader');
    await visit(page, '/account');
    await page.getByLabel('Email address').fill(email);
    await page.getByLabel('Password').fill('not the password');
    await press(page, 'Sign in');
    await shows(page, 'The email address or the password is wrong');
    await expectAccessible(page);
    await page.getByLabel('Password').fill(password);
    await press(page, 'Sign in');
    await page.waitForURL('/account');
    await ready(page);
    await save(page, 'Name and address', async (panel) => {
      await panel.getByLabel('Name', { exact: true }).fill('<b>Ray</b>');
      await panel.getByLabel('Current password').fill(password);
    });
    await page.getByRole('heading', { name: '<b>Ray</b>' }).waitFor();
    await expectAccessible(page);
    await page
      .getByRole('region', { name: 'Delete the account' })
      .getByLabel('Current password')
      .fill(password);
    await press(page, 'Delete my account');
    await page.getByRole('link', { name: 'Sign in' }).waitFor();
    expect((await site.send('POST', '/api/v1/session', { email, password })).status).toBe(401);
  });

  it('lets anyone sign up once that is open', async () => {
    const { page, get } = await open();
    await site.changeSettings({ openSignUp: true });
    onTestFinished(() => site.changeSettings({ openSignUp: false }));
    await visit(page, '/sign-in?next=/help');
    await page.getByRole('link', { name: 'Make an account' }).click();
    await page.waitForURL(/sign-up/);
    await ready(page);
    await join(page, 'Nell', 'Make my account');
    await page.waitForURL('/help');
    expect(await get('/api/v1/account')).toMatchObject({ name: 'Nell', role: 'reader' });
  });

  it('adds a forum with a login, and changes every setting of it', async () => {
    const forum = await startMembersForum();
    onTestFinished(() => forum.stop());
    const { page, get } = await open('admin');
    await visit(page, '/admin');
    await page.getByRole('textbox', { name: 'Add a forum' }).fill(forum.origin);
    await press(page, 'Preview');
    await page.getByRole('alert').getByText('needs a login').waitFor();
    await page.getByText('It needs a login, or another engine').click();
    await page.getByLabel('Its value').fill(COOKIE);
    await press(page, 'Preview');
    await page.getByLabel('Seconds between requests').fill('0');
    await page.getByText(/^Leave out some of its/).click();
    const skipped = await page.getByRole('checkbox').last().inputValue();
    await page.getByLabel(skipped).check();
    await expectAccessible(page);
    await press(page, 'Start crawling');
    await shows(page, /^Up to date: .*1 page could not be read/);
    await page.getByRole('link', { name: forum.origin + BROKEN_THREAD }).waitFor();
    await expectAccessible(page);
    forum.repair();
    await press(page, 'Retry failures');
    await shows(page, /^Up to date: [^;]*$/);

    const path = new URL(page.url()).pathname.replace('/admin', '/api/v1');
    const { boards } = await get(`${path}/boards`);
    expect(boards).toContainEqual(expect.objectContaining({ name: skipped, threads: 0, isLeftOut: true }));
    const [{ name: opened }, { name: leftOut }] = boards.filter(
      ({ name }: { name: string }) => name !== skipped,
    );
    await visit(page, `${page.url()}/settings`);
    await expectAccessible(page);
    await save(page, 'Crawling', async (panel) => {
      await panel.getByLabel('Most threads').fill('500');
      await panel.getByLabel('Recrawl').selectOption('Only when I ask');
      await panel.getByLabel('Engine').selectOption('phpBB');
    });
    await save(page, 'Boards', async (panel) => {
      await panel.getByLabel(`Open ${opened}`).check();
      await panel.getByLabel(`Leave out ${leftOut}`).check();
    });
    await save(page, 'Ranking', (panel) => panel.getByLabel('Weight').fill('2.5'));
    expect(await get(path)).toMatchObject({
      weight: 2.5,
      crawl: {
        credentialHeader: 'cookie',
        settings: {
          maxThreads: 500,
          recrawlHours: null,
          engine: 'phpbb',
          leftOutBoards: [leftOut, skipped].toSorted(),
        },
      },
    });
    expect(
      (await get(`${path}/boards`)).boards.filter(({ isOpen }: { isOpen: boolean }) => isOpen),
    ).toMatchObject([{ name: opened }]);

    await press(page, 'Remove the login');
    await expect.poll(async () => (await get(path)).crawl.credentialHeader).toBeUndefined();
    await press(page, 'Remove the forum');
    await page.waitForURL('/admin');
    expect((await get('/api/v1/forums')).forums).toMatchObject([{ name: 'forum.example' }]);
  });

  it("changes a person's role, gives them a password link, and disables them", async () => {
    const [{ page }, theirs] = [await open('admin'), await open()];
    await addAccount(site, 'reader', 'Rita');
    await visit(page, '/admin/people');
    const row = page.getByRole('listitem').filter({ hasText: 'Rita' });
    await row.getByText('Manage').click();
    await row.getByLabel('Role').selectOption('Moderator');
    await press(page, 'Change the role');
    await shows(page, 'Saved.');
    await press(page, 'Make a password link');
    await visit(theirs.page, await page.getByLabel('Password link').inputValue());
    await expectAccessible(page);
    await theirs.page.getByLabel('New password').fill('a brand new password');
    await press(theirs.page, 'Save the password');
    await theirs.page.waitForURL('/account');
    expect(await theirs.get('/api/v1/account')).toMatchObject({ name: 'Rita', role: 'moderator' });
    await press(page, 'Disable');
    await row.getByText('Disabled').waitFor();
    expect(await theirs.get('/api/v1/account')).toMatchObject({ error: { code: 'unauthenticated' } });
  });

  it('issues and revokes a key', async () => {
    const { page } = await open('admin');
    await visit(page, '/admin/keys');
    await page.getByLabel('What it is for').fill('Prometheus');
    await page.getByLabel('Role').selectOption('Admin');
    await press(page, 'Issue');
    const headers = {
      authorization: `Bearer ${await page.getByLabel('API key', { exact: true }).inputValue()}`,
    };
    expect((await site.request('/api/metrics', { headers })).status).toBe(200);
    await expectAccessible(page);
    await page.getByRole('button', { name: /Revoke.*Prometheus/ }).click();
    await expect.poll(async () => (await site.request('/api/metrics', { headers })).status).toBe(401);
  });

  it("changes the site's settings, each form leaving the others' alone", async () => {
    const { page, get } = await open('admin');
    onTestFinished(() => site.changeSettings({ isPrivate: false }));
    await visit(page, '/admin/site');
    await save(page, 'Name and logo', async (panel) => {
      await panel.getByLabel('Name', { exact: true }).fill('Kitchen help');
      const buffer = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>');
      await panel.getByLabel('Logo').setInputFiles({ name: 'logo.svg', mimeType: 'image/svg+xml', buffer });
    });
    await save(page, 'Access', (panel) => panel.getByLabel('Private site').check());
    await save(page, 'Embedding', (panel) =>
      panel.getByLabel('Add a site').fill('https://forum.example/help'),
    );
    expect(await get('/api/v1/settings')).toEqual({
      ...{ name: 'Kitchen help', logo: expect.stringMatching(/^data:image\/svg/) },
      ...{ isPrivate: true, openSignUp: false, embedOrigins: ['https://forum.example'] },
    });
    expect((await get('/api/v1/audit')).actions.slice(0, 2)).toMatchObject([
      { summary: 'changed which sites may embed the search' },
      { summary: 'made the site private' },
    ]);
    await expectAccessible(page);
    await press(page, 'Remove the logo');
    await expect.poll(async () => (await get('/api/v1/settings')).logo).toBeNull();
  });

  it('shows health and weak searches, and takes a thread down', async () => {
    const { page } = await open('admin');
    await visit(page, '/admin/health');
    expect(await page.getByRole('region', { name: 'Index' }).innerText()).toMatch(/1 thread/);
    expect(await page.locator('.chart-line').first().getAttribute('d')).toMatch(/^M[\d.,]+L/);
    await expectAccessible(page);
    await site.get('/api/v1/search?q=gramophone');
    await visit(page, '/admin/searches');
    await page.getByRole('link', { name: 'gramophone' }).waitFor();
    await expectAccessible(page);
    await visit(page, `/admin/takedowns?q=${encodeURIComponent(threads[0]!.url)}`);
    await expectAccessible(page);
    await press(page, 'Take down the thread');
    await shows(page, 'took down thread 1');
    expect((await site.request('/api/v1/threads/1')).status).toBe(404);
  });
});
