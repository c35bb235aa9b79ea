import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { OPERATOR } from '#core/viewer';
import { listForums } from '#store/forums';
import { freePort } from '../support/processes';
import { startCrawler } from './crawling';
import { CHALLENGE, FakeForum, LOGIN_FORM, phpbbAddresses, textsOf } from './fakeForum';
import { json, redirect, serve, type Handler } from './server';

describe.each([null, 'generic'])('a crawl with the engine %s', (engine) => {
  it('reads every thread whole, and asks for nothing twice', async () => {
    const forum = new FakeForum([3, 12, 2, 6, ...Array<number>(16).fill(2)]);
    const site = await forum.serve();
    const crawler = await startCrawler();
    const status = await crawler.crawl(site.origin, { engine });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(new Set(site.paths()).size).toBe(site.requests.length);
    expect(status).toMatchObject({
      state: 'done',
      threads: 20,
      pages: site.requests.length,
      done: status.total,
    });
  });

  it('begun on page 3 of 4 reads that thread from its start, and no other', async () => {
    const forum = new FakeForum([2, 18, 2]);
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(`${site.origin}/viewtopic.php?t=2&start=10`, { engine });
    expect(textsOf(crawler.threads())).toEqual(forum.texts([forum.thread(2)]));
    expect(crawler.threads()[0]!.url).toBe(`${site.origin}/viewtopic.php?t=2`);
    expect(site.paths(/\.php/)).toHaveLength(4);
  });

  it('begun on a board reads it and its sub-boards only', async () => {
    const forum = new FakeForum(Array<number>(21).fill(2));
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(`${site.origin}/viewforum.php?f=2&start=5`, { engine });
    expect(textsOf(crawler.threads())).toEqual(
      forum.texts(forum.threads.filter(({ board }) => board.id !== 1)),
    );
  });

  it('keeps one record a thread when each response has a new session id', async () => {
    const forum = new FakeForum([7, 2, 3, 2, 2, 2]);
    let sessions = 0;
    forum.session = () => `f${++sessions}`.padEnd(32, 'e');
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(site.origin, { engine });
    const requests = site.paths(/viewtopic/).length;
    await crawler.crawl(site.origin, { engine });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect([requests, site.paths(/viewtopic/).length]).toEqual([7, 7]);
    expect(JSON.stringify(crawler.threads())).not.toContain('sid=');
  });

  it('stops when the page past the last serves page 1 again', async () => {
    const forum = new FakeForum([8]);
    forum.extra = (thread, page) =>
      thread
        ? `<div class="pagination"><a rel="next" href="viewtopic.php?t=1&start=${page! * 5}">Next</a></div>`
        : '';
    forum.intercept = (url) =>
      Number(url.searchParams.get('start')) > 5 ? forum.threadPage(forum.thread(1), 1) : undefined;
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(`${site.origin}/viewtopic.php?t=1`, { engine });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(site.paths(/viewtopic/)).toHaveLength(3);
  });

  it('stays out of an endless calendar', async () => {
    const forum = new FakeForum([2, 2, 2, 2, 2, 2]);
    const days = (month: number) =>
      `<table>${Array.from({ length: 30 }, (_, day) => `<tr><td><a href="/agenda?month=${month}&day=${day}">Events of day ${day}</a></td></tr>`).join('')}</table>
       <a rel="next" href="/agenda?month=${month + 1}">Next</a>`;
    forum.extra = () => days(100);
    forum.intercept = (url) =>
      url.pathname === '/agenda'
        ? forum.frame('Agenda', days(Number(url.searchParams.get('month')) + 1))
        : undefined;
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(site.origin, { engine });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(site.paths(/agenda/).length).toBeLessThanOrEqual(engine ? 2 : 0);
  });
});

describe('a crawl', () => {
  it('reads a Discourse topic of 45 posts with the solution at 43', async () => {
    const posts = Array.from({ length: 45 }, (_, index) => ({
      id: 500 + index,
      post_number: index + 1,
      // Staff may give a reply their colour, which changes its type.
      post_type: index === 42 ? 2 : 1,
      username: `user${index % 4}`,
      created_at: new Date(Date.UTC(2024, 0, 1, index)).toISOString(),
      cooked: `<p>Message ${index + 1}</p>`,
      accepted_answer: index === 42,
    }));
    const site = await serve(({ pathname, searchParams }) => {
      if (pathname === '/') return '<meta name="generator" content="Discourse 3.4"><title>Help</title>';
      if (pathname === '/site.json') return json({ categories: [{ id: 4, name: 'Support' }] });
      if (pathname === '/latest.json')
        return json({ topic_list: { topics: [{ id: 7, slug: 'long', posts_count: 45 }] } });
      if (pathname === '/t/7.json')
        return json({
          id: 7,
          title: 'Long',
          category_id: 4,
          slug: 'long',
          post_stream: { posts: posts.slice(0, 20), stream: posts.map(({ id }) => id) },
        });
      if (pathname === '/t/7/posts.json')
        return json({
          id: 7,
          post_stream: {
            posts: posts.filter(({ id }) => searchParams.getAll('post_ids[]').includes(String(id))),
          },
        });
      return undefined;
    });
    const crawler = await startCrawler();
    await crawler.crawl(site.origin);
    const [thread] = crawler.threads();
    expect(thread!.posts.map(({ text }) => text)).toEqual(posts.map((_, index) => `Message ${index + 1}`));
    expect(thread!.posts.filter(({ accepted }) => accepted).map(({ text }) => text)).toEqual(['Message 43']);
    expect(thread!.category).toBe('Support');
    expect(site.paths(/^\/t\//)).toHaveLength(3);
  });

  it('reads all of a NodeBB topic whose order by votes is also its posting order', async () => {
    const topic = { tid: 7, slug: '7/long', title: 'Long' };
    const site = await serve(({ pathname, searchParams }) => {
      if (pathname === '/') return '<script src="/assets/nodebb.min.js"></script>';
      if (pathname === '/api/categories') return json({ topics: [topic] });
      if (pathname === '/api/topic/7')
        return { ...json('/topic/7/long'), headers: { 'x-redirect': `/topic/7/long?${searchParams}` } };
      if (pathname !== '/api/topic/7/long') return undefined;
      const currentPage = Number(searchParams.get('page') ?? 1);
      return json({
        ...topic,
        sortOptionLabel: searchParams.has('sort') ? '[[topic:oldest-to-newest]]' : '[[topic:most-votes]]',
        pagination: { currentPage, pageCount: 3 },
        posts: [2 * currentPage - 1, 2 * currentPage].map((pid) => ({ pid, content: `Message ${pid}` })),
      });
    });
    const crawler = await startCrawler();
    await crawler.crawl(site.origin);
    expect(crawler.threads()[0]!.posts.map(({ id }) => id)).toEqual(['1', '2', '3', '4', '5', '6']);
    expect(site.paths(/long/)).toHaveLength(4);
  });

  it('sends each guess that ends in 404 once', async () => {
    const site = await new FakeForum([2, 2]).serve();
    const crawler = await startCrawler();
    await crawler.crawl(site.origin);
    const status = await crawler.crawl(site.origin);
    expect(site.paths(/sitemap|search/).sort()).toEqual([
      '/search.php?search_id=active_topics',
      '/sitemap.xml',
    ]);
    expect(status.outcomes.filter(({ isFailure }) => isFailure)).toEqual([]);
  });

  it.each([
    ['Shift_JIS', '再起動したら直りました。'],
    ['GBK', '重启之后就好了。'],
    ['windows-1251', 'После перезагрузки всё работает.'],
  ])('reads %s, declared by header or by meta only', async (charset, text) => {
    const forum = new FakeForum([1, 1]);
    for (const thread of forum.threads) forum.reply(thread, text);
    forum.intercept = (url) => {
      const isByMeta = url.searchParams.get('t') === '1';
      const html = forum
        .page(url)
        ?.replace(
          '<head>',
          isByMeta
            ? `<head><meta http-equiv="Content-Type" content="text/html; charset=${charset}">`
            : '<head>',
        );
      return html
        ? {
            headers: { 'content-type': isByMeta ? 'text/html' : `text/html; charset=${charset}` },
            body: iconv.encode(html, charset),
          }
        : undefined;
    };
    const crawler = await startCrawler();
    await crawler.crawl((await forum.serve()).origin);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('takes the most recent threads first, up to the limit, and the rest when that is lifted', async () => {
    const forum = new FakeForum(Array<number>(30).fill(2));
    const site = await forum.serve();
    const crawler = await startCrawler();
    expect((await crawler.crawl(site.origin, { maxThreads: 4 })).sentence).toMatch(
      /^At its limit: 4 threads/,
    );
    expect(textsOf(crawler.threads())).toEqual(forum.texts(forum.threads.slice(-4)));
    await crawler.crawl(site.origin, { maxThreads: null });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(site.paths(/viewtopic/)).toHaveLength(30);
  });

  it('stores a thread that takes several jobs only when all its pages have arrived', async () => {
    const forum = new FakeForum([23]);
    const crawler = await startCrawler();
    let failures = 0;
    let storedMeanwhile = 0;
    forum.intercept = (url) => {
      storedMeanwhile += crawler.threads().length;
      return url.searchParams.get('start') === '10' && failures++ < 1 ? { status: 502 } : undefined;
    };
    const site = await forum.serve();
    await crawler.crawl(`${site.origin}/viewtopic.php?t=1`);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect([storedMeanwhile, site.paths(/viewtopic/).length]).toEqual([0, 6]);
  });

  it.each([
    ['forwards to it', '<meta http-equiv="Refresh" content="0; URL=/talk/">'],
    [
      'links to it',
      '<title>Acme</title><nav><a href="/about">About us</a> <a href="/talk/">Community forum</a></nav>',
    ],
  ])('finds the forum from a home page that %s', async (_, home) => {
    const forum = new FakeForum([2, 2, 2, 2], phpbbAddresses('/talk/'));
    forum.intercept = ({ pathname }) => (pathname === '/' ? home : undefined);
    const site = await forum.serve();
    expect(await (await startCrawler()).crawl(site.origin)).toMatchObject({
      name: `127.0.0.1:${site.port}/talk`,
      threads: 4,
      crawl: { engine: 'phpbb' },
    });
  });

  it('falls back on the links when the engine that was chosen finds nothing', async () => {
    const forum = new FakeForum([2, 7, 2, 2]);
    const crawler = await startCrawler();
    await crawler.crawl((await forum.serve()).origin, { engine: 'mybb' });
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('makes two forums of two folders of one host', async () => {
    const forums = ['/cars/', '/boats/'].map((folder) => new FakeForum([2, 3], phpbbAddresses(folder)));
    const site = await serve((url) => forums[0]!.page(url) ?? forums[1]!.page(url));
    const crawler = await startCrawler();
    for (const path of ['/cars/', '/boats/viewtopic.php?t=1', '/boats/'])
      await crawler.crawl(site.origin + path);
    const host = new URL(site.origin).host;
    expect(crawler.forums.list(OPERATOR).map(({ name, threads }) => [name, threads])).toEqual([
      [`${host}/boats`, 2],
      [`${host}/cars`, 2],
    ]);
  });

  it('is done, not failed, when only one thread keeps cutting the connection', async () => {
    const forum = new FakeForum([2, 2, 2]);
    forum.intercept = ({ search }, request) =>
      search === '?t=2' ? Boolean(request.socket.destroy()) || undefined : undefined;
    const status = await (await startCrawler()).crawl((await forum.serve()).origin);
    expect(status).toMatchObject({ state: 'done', threads: 2 });
    expect(status.outcomes.at(-1)).toMatchObject({ outcome: 'unreachable', count: 1 });
  });

  it('names what became of each thread that it could not read', async () => {
    const forum = new FakeForum(Array<number>(9).fill(2));
    forum.robots = 'User-agent: *\nDisallow: /viewtopic.php?t=5\nDisallow: /?x';
    forum.intercept = (url) =>
      ({
        1: redirect('/ucp.php?mode=login'),
        2: CHALLENGE,
        3: { status: 500 },
        4: { headers: { 'x-robots-tag': 'noindex' }, body: forum.page(url) },
        6: forum.page(url)?.replace('<head>', '<head><meta name="robots" content="noindex, follow">'),
        7: forum.frame('Fixers', ''),
      })[Number(url.searchParams.get('t'))];
    const site = await forum.serve();
    const status = await (await startCrawler()).crawl(site.origin);
    const failures = status.outcomes.filter(({ isFailure }) => isFailure);
    expect(
      Object.fromEntries(
        failures.map(({ outcome, examples }) => [
          outcome,
          examples
            .map((url) => url.at(-1))
            .sort()
            .join(),
        ]),
      ),
    ).toEqual({
      'needs-login': '1',
      challenge: '2',
      'server-error': '3',
      noindex: '4,6',
      'forbidden-by-robots': '5',
      'nothing-found': '7',
    });
    expect(failures.map(({ sentence }) => sentence.split(';')[0])).toEqual(
      expect.arrayContaining(['2 pages ask not to be indexed', '1 page failed on the server (HTTP 500)']),
    );
    expect(status).toMatchObject({
      state: 'done',
      threads: 2,
      sentence: expect.stringContaining('7 pages could not be read'),
    });
    expect([site.paths(/t=5/).length, site.paths(/t=3/).length, site.paths(/login/).length]).toEqual([
      0, 3, 0,
    ]);
  });

  it.each<[string, Handler, RegExp]>([
    ['meets challenges', () => CHALLENGE, /blocked by a challenge/],
    ['finds no posts', () => '<p>Back soon.</p>', /Fetched \d+ pages and extracted no thread/],
    ['loses the server', (_, request) => Boolean(request.socket.destroy()) || undefined, /cannot be reached/],
  ])('ends with a sentence when it %s', async (_, handler, sentence) => {
    const forum = new FakeForum(Array<number>(12).fill(2));
    const site = await forum.serve();
    const crawler = await startCrawler({ crawl: false });
    const forumId = await crawler.add(site.origin);
    crawler.store.run('DELETE FROM kept_pages');
    forum.intercept = (url, ...rest) => (url.searchParams.has('t') ? handler(url, ...rest) : undefined);
    expect(await (await startCrawler({ data: crawler.data })).finish(forumId)).toMatchObject({
      state: 'failed',
      sentence: expect.stringMatching(sentence),
    });
  });
});

describe('an address that cannot be crawled', () => {
  const article = `<title>News</title><h1>News</h1><p>${'We have moved to a new office by the river. '.repeat(30)}</p><a href="/about">About us</a>`;
  it.each<[string, Handler, RegExp]>([
    [
      'is no forum',
      (url) => (url.pathname === '/robots.txt' ? undefined : article),
      /showed no posts or threads; check that this is a forum/,
    ],
    ['does not exist', () => undefined, /does not exist on the forum \(HTTP 404\)/],
    ['is forbidden', () => 'User-agent: *\nDisallow: /', /is forbidden by robots\.txt/],
    ['has a failing robots.txt', () => ({ status: 500 }), /robots\.txt fails to load \(HTTP 500\)/],
    ['is a login form', () => LOGIN_FORM, /needs a login/],
    ['is a challenge', () => CHALLENGE, /blocked by a challenge/],
  ])('%s', async (_, handler, sentence) => {
    const crawler = await startCrawler();
    await expect(crawler.add((await serve(handler)).origin)).rejects.toThrow(sentence);
    expect(listForums(crawler.store)).toEqual([]);
  });

  it('refuses the connection, is malformed, or names no engine', async () => {
    const crawler = await startCrawler();
    const closed = `http://127.0.0.1:${await freePort()}/`;
    await expect(crawler.add(closed)).rejects.toThrow(
      `${closed} cannot be reached (the connection was refused); check the address and that the site is up.`,
    );
    for (const address of ['not an address', 'ftp://example.org', 'forum'])
      await expect(crawler.add(address)).rejects.toThrow(/no web address/);
    await expect(crawler.add(closed.replace('//', '//ann:secret@'))).rejects.toThrow(
      /^An address cannot hold a password/,
    );
    await expect(crawler.add(closed, { engine: 'punbb' })).rejects.toThrow(
      /no engine "punbb"; choose one of .*phpbb.*generic/,
    );
    await expect(crawler.add(closed, { delaySeconds: -1 })).rejects.toThrow(/delaySeconds is not valid/);
  });
});
