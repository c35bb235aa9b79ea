import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { OPERATOR } from '#core/viewer';
import type { CrawlInput, CrawlOutput } from '#crawler/crawl/visits';
import { updateCrawl } from '#store/crawls';
import type { JobRunner } from '#workers/runners/runner';
import { createCrawlStage } from '#workers/crawlStage';
import { crawled, startCrawler } from './crawling';
import { CHALLENGE, FakeForum, LOGIN_FORM, phpbbAddresses, sizes, slug, textsOf } from './fakeForum';
import { redirect, type Answer } from './server';

describe.each([null, 'generic'])('a recrawl with the engine %s', (engine) => {
  it('reads only first pages of listings when nothing has changed, and then only what has', async () => {
    const forum = new FakeForum(sizes(48));
    const { crawler, again } = await crawled(forum, { engine });
    expect((await again()).sort()).toEqual([
      '/',
      '/robots.txt',
      '/viewforum.php?f=1',
      '/viewforum.php?f=2',
      '/viewforum.php?f=3',
    ]);

    forum.reply(forum.thread(1));
    const added = sizes(7).map((size) => forum.addThread(size, forum.boards[0]));
    const requests = await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(requests.filter((path) => path.includes('viewtopic'))).toHaveLength(added.length + 1);
    expect(requests.filter((path) => path.includes('start='))).toEqual(['/viewforum.php?f=1&start=5']);
  });

  it('keeps the ids of the other posts when one is deleted in mid-thread', async () => {
    const forum = new FakeForum([12, ...sizes(5)]);
    const { crawler, again } = await crawled(forum, { engine });
    const ids = () =>
      crawler
        .threads()
        .find(({ url }) => url.endsWith('t=1'))!
        .posts.map(({ id, rowId }) => [id, rowId]);
    const before = ids();
    forum.thread(1).posts.splice(3, 1);
    await again();
    expect(ids()).toEqual(before.toSpliced(3, 1));
  });

  it('removes a thread that has vanished from its listing, and brings it back', async () => {
    const forum = new FakeForum(sizes(24));
    const { crawler, again } = await crawled(forum, { engine });
    const all = forum.threads;
    forum.remove(22);
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    forum.threads = all;
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('never replaces good text after a failed, blocked or empty fetch', async () => {
    const forum = new FakeForum([2, 2, 2, 2, 12, 12, 2]);
    const { crawler, again } = await crawled(forum, { engine });
    const good = forum.texts();
    const notice = `<div><p>${'The database is being repaired, so please come back in an hour. '.repeat(5)}</p></div>
      <p>You are not logged in. You must log in or register to reply here.</p><input type="password">`;
    const answers: Record<string, Answer | string> = {
      't=1': { status: 403 },
      't=2': CHALLENGE,
      't=3': forum.frame('Fixers', notice),
      't=4': { body: '' },
      't=5&start=5': forum.frame('Fixers', ''),
      't=6&start=10': { status: 404 },
    };
    forum.intercept = (url) => answers[url.search.slice(1)];
    await again('sweep');
    expect(textsOf(crawler.threads())).toEqual(good);
  });
});

describe('the sweep', () => {
  it('finds edits, deletions and threads made private, the oldest first and within its budget', async () => {
    const forum = new FakeForum(sizes(30));
    const { crawler, id, again } = await crawled(forum, { sweepPerDay: 20 });
    forum.thread(1).posts[1]!.text = 'Edited: it was the fuse.';
    forum.intercept = (url) =>
      ({
        3: redirect('/ucp.php?mode=login'),
        4: forum.frame('Fixers', LOGIN_FORM),
        5: forum.frame('Fixers', '<p>The requested topic does not exist.</p>'),
      })[Number(url.searchParams.get('t'))];
    for (const gone of [2, 3, 4, 5]) forum.remove(gone);
    const first = await again('sweep');
    await crawler.forums.update(OPERATOR, id, { sweepPerDay: 10 });
    const second = await again('sweep');
    expect([first.length, new Set([...first, ...second]).size]).toEqual([20, 30]);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('runs by itself, on threads that were last seen over a week ago', async () => {
    const { site, crawler, id } = await crawled(new FakeForum(sizes(6)));
    const before = site.requests.length;
    crawler.store.run("UPDATE frontier SET visited_at = 1 WHERE kind = 'thread' AND key = '4'");
    updateCrawl(crawler.store, id, { sweepAt: 1 });
    await expect.poll(() => site.requests.length).toBeGreaterThan(before);
    await crawler.finish(id);
    expect(site.paths().slice(before)).toEqual(['/viewtopic.php?t=4']);
  });

  it('asks conditionally, but not for a thread of several pages', async () => {
    const forum = new FakeForum([2, 7]);
    const unchanged: string[] = [];
    forum.intercept = (url, { headers }) => {
      const body = url.searchParams.has('t') ? forum.page(url) : undefined;
      const etag = `"${createHash('sha1')
        .update(body ?? '')
        .digest('hex')}"`;
      if (headers['if-none-match'] === etag) unchanged.push(url.search);
      return body
        ? { status: headers['if-none-match'] === etag ? 304 : 200, headers: { etag }, body }
        : undefined;
    };
    const { crawler, again } = await crawled(forum);
    forum.thread(2).posts[6]!.text = 'Edited on the second page.';
    await again('sweep');
    await again('sweep');
    expect(unchanged).toEqual(['?t=1', '?t=1']);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });
});

describe('a recrawl', () => {
  it('finds unlisted and changed threads in sitemaps, and reads only those sitemaps that changed', async () => {
    const forum = new FakeForum(sizes(3));
    const unlisted = forum.addThread(2, { id: 9, name: 'Archive' });
    forum.intercept = ({ origin, pathname }) => {
      const lastmod = `<lastmod>${unlisted.posts.at(-1)!.at}</lastmod>`;
      const children = ['topics.xml.gz', 'users.xml'].map(
        (name) => `<sitemap><loc>${origin}/${name}</loc>${lastmod}</sitemap>`,
      );
      const pages = [
        `${origin}/viewtopic.php?f=9&amp;t=4`,
        `${origin}/memberlist.php`,
        'http://elsewhere.test/viewtopic.php?t=8',
      ];
      return {
        '/robots.txt': `Sitemap: ${origin}/index.xml`,
        '/index.xml': `<sitemapindex>${children.join('')}</sitemapindex>`,
        '/topics.xml.gz': {
          body: gzipSync(
            `<urlset>${pages.map((loc) => `<url><loc>${loc}</loc>${lastmod}</url>`).join('')}</urlset>`,
          ),
        },
      }[pathname];
    };
    const { site, crawler, again } = await crawled(forum);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(site.paths(/users|memberlist|t=8/)).toEqual([]);
    expect((await again()).filter((path) => /xml|topic\.php/.test(path))).toEqual(['/index.xml']);
    forum.reply(unlisted);
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('keeps the record of a thread whose slug, its only name, has changed', async () => {
    const forum = new FakeForum(sizes(9), {
      front: '/',
      board: ({ name }, page) => `/board/${slug(name)}${page > 1 ? `/page/${page}` : ''}`,
      thread: ({ title }, page) => `/topic/${slug(title)}${page > 1 ? `/page/${page}` : ''}`,
    });
    const { crawler, again } = await crawled(forum);
    const ids = crawler.threads().map(({ id }) => id);
    const old = forum.addresses.thread(forum.thread(4), 1);
    forum.thread(4).title = 'Solved at last';
    forum.intercept = ({ pathname }) => (pathname === old ? redirect('/topic/solved-at-last') : undefined);
    await again();
    expect(crawler.threads().map(({ id }) => id)).toEqual(ids);
    expect(crawler.threads().filter(({ url }) => url.endsWith('/solved-at-last'))).toHaveLength(1);
  });

  it('drops a thread that was merged into another', async () => {
    const forum = new FakeForum(sizes(3));
    const { crawler, again } = await crawled(forum);
    forum.thread(1).posts.push(...forum.thread(2).posts);
    forum.remove(2);
    forum.intercept = ({ search }) => (search === '?t=2' ? redirect('/viewtopic.php?t=1') : undefined);
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('keeps every id when the engine is overridden', async () => {
    const forum = new FakeForum([7, ...sizes(8)]);
    const { crawler, id } = await crawled(forum);
    const ids = () =>
      crawler.threads().map((thread) => [thread.id, thread.posts.map((post) => [post.id, post.rowId])]);
    const before = ids();
    for (const engine of ['generic', null]) {
      await crawler.forums.update(OPERATOR, id, { engine });
      expect(await crawler.finish(id)).toMatchObject({ state: 'done', crawl: { engine: engine ?? 'phpbb' } });
      expect(ids()).toEqual(before);
    }
  });

  it('finds replies when a theme hides the rows of listings from the engine', async () => {
    const forum = new FakeForum(sizes(6));
    forum.intercept = (url) => forum.page(url)?.replace(/class="(?:posts|lastpost)"|datetime=/g, '');
    const { crawler, again } = await crawled(forum);
    forum.reply(forum.thread(4));
    expect((await again()).filter((path) => path.includes('viewtopic'))).toEqual(['/viewtopic.php?t=4']);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('brings back old threads that a passing fault made the sweep remove', async () => {
    const forum = new FakeForum(sizes(24));
    const { crawler, again } = await crawled(forum);
    forum.intercept = () => ({ status: 404 });
    await again('sweep');
    forum.intercept = undefined;
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('says so when a forum has moved, and follows when it is added again', async () => {
    const forum = new FakeForum(sizes(6));
    const { site, crawler } = await crawled(forum);
    const ids = crawler.threads().map(({ id }) => id);
    Object.assign(forum.addresses, phpbbAddresses('/new/'));
    forum.intercept = ({ pathname }) =>
      pathname === '/' ? '<meta http-equiv="refresh" content="0; url=/new/">' : undefined;
    expect((await crawler.crawl(site.origin)).state).toBe('failed');
    expect(await crawler.crawl(site.origin)).toMatchObject({ state: 'done', threads: 6 });
    expect(crawler.threads().map(({ id, url }) => url.includes('/new/') && id)).toEqual(ids);
  });

  it('starts on schedule', async () => {
    const forum = new FakeForum(sizes(2));
    const { crawler, id } = await crawled(forum, { recrawlHours: 2 });
    const { endedAt, nextCrawlAt } = crawler.forums.status(OPERATOR, id).crawl!;
    expect(Date.parse(nextCrawlAt!) - Date.parse(endedAt!)).toBe(2 * 3600_000);
    forum.addThread(2);
    updateCrawl(crawler.store, id, { nextAt: Date.now() });
    await expect.poll(() => textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('fails with a sentence, and loses nothing, when the forum is down', async () => {
    const forum = new FakeForum(sizes(3));
    const { site, crawler } = await crawled(forum);
    site.stop();
    expect(await crawler.crawl(site.origin)).toMatchObject({
      state: 'failed',
      sentence: expect.stringContaining('the connection was refused'),
      actions: ['resume', 'retry'],
    });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });
});

describe('a long crawl', () => {
  /** A stage that the test drives by hand, one job at a time. */
  async function byHand(forum: FakeForum) {
    const site = await forum.serve();
    const crawler = await startCrawler({ crawl: false });
    const runner = crawler.pipeline.local;
    const id = await crawler.add(site.origin);
    const stageWith = (run: (name: 'crawl', input: CrawlInput) => Promise<CrawlOutput>) =>
      createCrawlStage({ ...crawler, runner: { run } as JobRunner });
    return { site, crawler, id, runner, stageWith };
  }

  it('picks up new activity before it goes on to older threads', async () => {
    const forum = new FakeForum(sizes(150));
    const { crawler, id, runner, stageWith } = await byHand(forum);
    const stage = stageWith((name, input) => runner.run(name, input));
    while (crawler.threads().length === 0) await stage.take(Date.now())?.();
    const fresh = forum.addThread(2);
    updateCrawl(crawler.store, id, { refreshAt: 0 });
    while (!crawler.threads().some(({ url }) => url.endsWith(`t=${fresh.id}`)))
      await stage.take(Date.now())?.();
    expect(crawler.threads().length).toBeLessThan(100);
  });

  it('ignores a result that arrives after a newer one', async () => {
    const forum = new FakeForum(sizes(6));
    const { crawler, id, runner, stageWith } = await byHand(forum);
    crawler.store.run('DELETE FROM kept_pages');
    let deliver = () => undefined as void;
    const held = new Promise<void>((resolve) => (deliver = resolve));
    let hasRead = false;
    let noteRead = () => undefined as void;
    const read = new Promise<void>((resolve) => (noteRead = resolve));
    const slow = stageWith(async (name, input) => {
      const output = await runner.run(name, input);
      hasRead = JSON.stringify(output).includes('This is message');
      if (hasRead) noteRead();
      if (hasRead) await held;
      return output;
    });
    let late: Promise<unknown> = Promise.resolve();
    while (!hasRead) await Promise.race([(late = slow.take(Date.now())?.() ?? Promise.resolve()), read]);

    for (const thread of forum.threads) thread.posts[0]!.text += ' Edited.';
    const next = stageWith((name, input) => runner.run(name, input));
    while (crawler.forums.status(OPERATOR, id).state === 'crawling') await next.take(Date.now())?.();
    deliver();
    await late;
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });
});
