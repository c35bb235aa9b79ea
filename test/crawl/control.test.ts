import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { forumStatusSchema, previewSchema } from '#core/api/forums';
import { OPERATOR, VISITOR, type Viewer } from '#core/viewer';
import { listActions } from '#store/audit';
import { readThread } from '#store/readThread';
import { writeSiteSettings } from '#store/siteSettings';
import { startCrawler } from './crawling';
import { FakeForum, textsOf } from './fakeForum';
import { redirect } from './server';

const sizes = (threads: number) => Array<number>(threads).fill(2);

async function setUp(forum: FakeForum) {
  return { forum, site: await forum.serve(), crawler: await startCrawler() };
}

describe('an admin', () => {
  it('previews a forum without storing it, and adding it repeats no request', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum([4, 2, 2]));
    forum.robots = 'User-agent: *\nDisallow: /search\nCrawl-delay: 0.01';
    const preview = previewSchema.parse(
      await crawler.forums.preview(OPERATOR, { url: site.origin, delaySeconds: 0 }),
    );
    expect(preview).toMatchObject({
      engine: 'phpbb',
      scope: 'forum',
      boards: ['Kitchen', 'Home office'],
      robots: {
        sentence:
          'robots.txt allows this page and the sample thread, and asks for 0.01 seconds between requests.',
      },
      sample: { title: forum.thread(1).title, category: 'Kitchen' },
    });
    expect(preview.sample!.posts.map(({ prediction }) => prediction !== undefined)).toEqual([
      false,
      true,
      true,
      true,
    ]);
    expect(crawler.forums.list(OPERATOR)).toEqual([]);

    expect(forumStatusSchema.parse(await crawler.crawl(site.origin)).threads).toBe(3);
    expect(new Set(site.paths()).size).toBe(site.requests.length);
  });

  it('pauses, resumes and cancels', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum(sizes(120)));
    const id = await crawler.add(site.origin, { delaySeconds: 0.01 });
    const isQuiet = async () => {
      const before = site.requests.length;
      await sleep(500);
      return site.requests.length === before;
    };
    for (const [action, state] of [
      ['pause', 'paused'],
      ['cancel', 'cancelled'],
    ] as const) {
      const stored = crawler.threads().length;
      await expect.poll(() => crawler.threads().length, { interval: 5 }).toBeGreaterThan(stored);
      expect(crawler.forums.status(OPERATOR, id)).toMatchObject({
        pagesPerMinute: expect.toSatisfy((rate) => rate > 0),
        secondsLeft: expect.any(Number),
      });
      expect(crawler.forums.control(OPERATOR, id, action).state).toBe(state);
      await expect.poll(isQuiet).toBe(true);
      expect(crawler.threads().length).toBeLessThan(120);
      expect(() => crawler.forums.control(OPERATOR, id, 'sweep')).toThrow(/nothing to sweep; choose resume/);
      crawler.forums.control(OPERATOR, id, 'resume');
    }
    await crawler.finish(id);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(new Set(site.paths()).size).toBe(site.requests.length);
    expect(listActions(crawler.store, Infinity, 9).map(({ action }) => action)).toEqual([
      'crawl.resume',
      'crawl.cancel',
      'crawl.resume',
      'crawl.pause',
      'forum.add',
    ]);
  });

  it('retries failures', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum(sizes(4)));
    forum.intercept = ({ search }) => (search === '?t=2' ? { status: 403 } : undefined);
    const { id, actions } = await crawler.crawl(site.origin);
    expect(actions).toContain('retry');
    forum.intercept = undefined;
    crawler.forums.control(OPERATOR, id, 'retry');
    expect(await crawler.finish(id)).toMatchObject({ threads: 4, actions: ['recrawl', 'sweep'] });
    expect(site.paths(/viewtopic/)).toHaveLength(5);
  });

  it.each([null, 'generic'])(
    'leaves boards out and takes them in again, with the engine %s',
    async (engine) => {
      const { forum, site, crawler } = await setUp(new FakeForum(sizes(21)));
      const outside = (name: string) => forum.texts(forum.threads.filter(({ board }) => board.name !== name));
      const { id } = await crawler.crawl(site.origin, { engine, leftOutBoards: ['kitchen'] });
      expect(textsOf(crawler.threads())).toEqual(outside('Kitchen'));
      expect(
        crawler.forums.boards(OPERATOR, id).map(({ name, threads, isLeftOut }) => [name, threads, isLeftOut]),
      ).toEqual([
        ['Home office', 7, false],
        ['Kitchen', 0, true],
        ['Printers', 7, false],
      ]);
      for (const name of ['Printers', 'None']) {
        await crawler.forums.update(OPERATOR, id, { leftOutBoards: [name] });
        await crawler.finish(id);
        expect(textsOf(crawler.threads())).toEqual(outside(name));
      }
    },
  );

  it('crawls behind a login, for admins only until a board is opened', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum(sizes(6)));
    let secret = 'session=very-secret';
    forum.intercept = (_, { headers }) => (headers.cookie === secret ? undefined : redirect('/login'));
    await expect(crawler.add(site.origin)).rejects.toThrow(/needs a login/);
    const status = await crawler.crawl(site.origin, { credential: { cookie: secret } });
    const visible = (viewer: Viewer) =>
      crawler.threads().filter(({ id }) => readThread(crawler.store, viewer, id)).length;
    expect([visible(OPERATOR), visible({ role: 'moderator' }), visible(VISITOR)]).toEqual([6, 0, 0]);
    await crawler.forums.update(OPERATOR, status.id, { openBoards: ['Kitchen'], weight: 2 });
    expect(visible(VISITOR)).toBe(2);
    expect(status.crawl?.credentialHeader).toBe('cookie');
    expect(
      JSON.stringify([
        crawler.forums.list(OPERATOR),
        listActions(crawler.store, Infinity, 9),
        crawler.threads(),
      ]),
    ).not.toContain('very-secret');

    secret = 'session=renewed';
    expect(await crawler.crawl(site.origin)).toMatchObject({
      state: 'failed',
      threads: 6,
      weight: 2,
      sentence: expect.stringContaining('needs a login'),
    });
    forum.addThread(2);
    await crawler.forums.update(OPERATOR, status.id, { credential: { header: 'Cookie', value: secret } });
    expect(await crawler.finish(status.id)).toMatchObject({ state: 'done', threads: 7 });
    await expect(
      crawler.forums.update(OPERATOR, status.id, { credential: { cookie: 'very-secret\r\nX: y' } }),
    ).rejects.toThrow(/^The setting credential is not valid \((?!.*very-secret)/);
  });

  it('removes a forum in mid-crawl, and nothing of it comes back', async () => {
    const { site, crawler } = await setUp(new FakeForum(sizes(60)));
    const id = await crawler.add(site.origin, { delaySeconds: 0.01 });
    await expect.poll(() => crawler.threads().length, { interval: 5 }).toBeGreaterThan(0);
    await crawler.forums.remove(OPERATOR, id);
    await sleep(800);
    const rows = ['threads', 'frontier', 'crawl_plans', 'kept_pages'].map((table) =>
      crawler.store.count(`SELECT count(*) FROM ${table}`),
    );
    expect(rows).toEqual([0, 0, 0, 0]);
    expect(() => crawler.forums.status(OPERATOR, id)).toThrow(/no such forum/);
  });

  it('is the only one who may do any of it', async () => {
    const forAdmins = Object.entries((await startCrawler()).forums).filter(
      ([name]) => name !== 'readByAddress',
    );
    for (const [, method] of forAdmins)
      await expect((async () => await method({ role: 'moderator' }))()).rejects.toMatchObject({
        code: 'forbidden',
      });
  });
});

it('keeps the sample as one forum while its port changes', async () => {
  const crawler = await startCrawler();
  const forum = new FakeForum(sizes(4));
  for (let start = 0; start < 2; start++) {
    const site = await forum.serve();
    const { forumId } = await crawler.forums.add(OPERATOR, {
      url: site.origin,
      delaySeconds: 0,
      isSample: true,
      name: 'Sample',
    });
    expect(await crawler.finish(forumId)).toMatchObject({
      id: 1,
      state: 'done',
      threads: 4,
      isSample: true,
      crawl: { nextCrawlAt: undefined },
    });
    site.stop();
  }
});

describe('reading a thread by its address', () => {
  it('finds a stored one by any address, and fetches a new one of a crawled forum', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum([7, 2]));
    await crawler.crawl(site.origin);
    const read = (path: string) => crawler.forums.readByAddress(VISITOR, site.origin + path);
    const before = site.requests.length;
    const { id } = crawler.threads().find(({ url }) => url.endsWith('t=1'))!;
    expect(await read(`/viewtopic.php?f=1&t=1&start=5&sid=${'a'.repeat(32)}#p6`)).toBe(String(id));
    await expect(read('/viewforum.php?f=1')).rejects.toMatchObject({ code: 'not-found' });
    expect(site.requests).toHaveLength(before);

    forum.addThread(8);
    await read('/viewtopic.php?t=3&start=5');
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('fetches nothing outside what an admin chose', async () => {
    const { site, crawler } = await setUp(new FakeForum(sizes(3)));
    const other = await new FakeForum([2]).serve();
    await crawler.crawl(`${site.origin}/viewforum.php?f=1`);
    for (const url of [`${site.origin}/viewtopic.php?t=2`, `${other.origin}/viewtopic.php?t=1`])
      await expect(crawler.forums.readByAddress(VISITOR, url)).rejects.toThrow(
        /no thread of a forum that this site searches/,
      );
    expect([site.paths(/t=2/), other.requests]).toEqual([[], []]);
  });

  it('never uses the credential, and hides what that fetched', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum([2]));
    forum.intercept = (_, { headers }) => (headers.authorization ? undefined : redirect('/login'));
    await crawler.crawl(site.origin, { credential: { header: 'Authorization', value: 'Bearer key' } });
    forum.addThread(2);
    for (const id of [1, 2])
      await expect(
        crawler.forums.readByAddress(VISITOR, `${site.origin}/viewtopic.php?t=${id}`),
      ).rejects.toThrow(/no thread of a forum/);
    expect(site.requests.at(-1)).toSatisfy(
      ({ path, headers }) => path.endsWith('t=2') && !headers.authorization,
    );
  });

  it('obeys robots.txt, a rate limit and a private site', async () => {
    const { forum, site, crawler } = await setUp(new FakeForum([2]));
    forum.robots = 'User-agent: *\nDisallow: /viewtopic.php?t=99';
    await crawler.crawl(site.origin);
    const read = (id: number) =>
      crawler.forums.readByAddress(
        { role: 'visitor', address: '192.0.2.1' },
        `${site.origin}/viewtopic.php?t=${id}`,
      );
    await expect(read(99)).rejects.toThrow(/forbidden by robots\.txt/);
    for (let id = 50; id < 59; id++) await expect(read(id)).rejects.toThrow(/does not exist/);
    await expect(read(59)).rejects.toMatchObject({ code: 'rate-limited' });
    writeSiteSettings(crawler.store, { isPrivate: true });
    await expect(read(1)).rejects.toMatchObject({ code: 'unauthenticated' });
  });
});
