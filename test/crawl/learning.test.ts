import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { inducePattern } from '#crawler/learn/induce';
import { matchPattern, plainPlace } from '#crawler/learn/patterns';
import { startCrawler } from './crawling';
import { FakeForum, slug, textsOf, trailOf, type Addresses, type FakeBoard } from './fakeForum';

const later = (page: number, suffix: string) => (page > 1 ? suffix : '');
const path = (board: FakeBoard) =>
  trailOf(board)
    .map(({ name }) => slug(name))
    .join('/');

/** Forms of address that forums have, none of them an engine's markup. */
const SCHEMES: Record<string, Addresses> = {
  'ids in the query': {
    front: '/board/index.cgi',
    board: ({ id }, page) => `/board/index.cgi?action=list&b=${id}${later(page, `&pg=${page}`)}`,
    thread: ({ id, board }, page) =>
      `/board/index.cgi?action=read&b=${board.id}&n=${id}${later(page, `&pg=${page}`)}`,
  },
  'offsets after a dot': {
    front: '/',
    board: ({ id }, page) => `/index.php?board=${id}.${(page - 1) * 5}`,
    thread: ({ id }, page) => `/index.php?topic=${id}.${(page - 1) * 5}`,
  },
  'a route in the query': {
    front: '/',
    board: ({ id, name }, page) => `/index.php?/forum/${id}-${slug(name)}/${later(page, `page/${page}/`)}`,
    thread: ({ id, title }, page) => `/index.php?/topic/${id}-${slug(title)}/${later(page, `page/${page}/`)}`,
  },
  'an id after the slug': {
    front: '/community/',
    board: ({ id, name }, page) => `/community/areas/${slug(name)}.${id}/${later(page, `page-${page}`)}`,
    thread: ({ id, title }, page) => `/community/talks/${slug(title)}.${id}/${later(page, `page-${page}`)}`,
  },
  'flat files with a letter before the id': {
    front: '/',
    board: ({ id, name }, page) => `/${slug(name)}-f${id}${later(page, `-s${(page - 1) * 5}`)}.html`,
    thread: ({ id, title }, page) => `/${slug(title)}-t${id}${later(page, `-s${(page - 1) * 5}`)}.html`,
  },
  'a page number inside the file name': {
    front: '/',
    board: ({ id }, page) => `/forum-${id}-${page}.html`,
    thread: ({ id }, page) => `/thread-${id}-${page}-1.html`,
  },
  'threads below their boards': {
    front: '/forum/',
    board: (board, page) => `/forum/${path(board)}${later(page, `/page${page}`)}`,
    thread: ({ id, title, board }, page) =>
      `/forum/${path(board)}/${id}-${slug(title)}${later(page, `/page${page}`)}`,
  },
  'slugs alone': {
    front: '/',
    board: (board, page) => `/${path(board)}/${later(page, `?page=${page}`)}`,
    thread: ({ title, board }, page) => `/${path(board)}/${slug(title)}/${later(page, `?page=${page}`)}`,
  },
  'the board inside the address of a thread': {
    front: '/',
    board: ({ name }, page) => `/t5/${slug(name)}/bd-p/${slug(name)}${later(page, `/page/${page}`)}`,
    thread: ({ id, title, board }, page) =>
      `/t5/${slug(board.name)}/${slug(title)}/td-p/${id}${later(page, `/page/${page}`)}`,
  },
  'pages that count from 0': {
    front: '/',
    board: ({ id }, page) => `/list.jsp?forum=${id}${later(page, `&pageNo=${page - 1}&perPage=5`)}`,
    thread: ({ id }, page) => `/node/${id}${later(page, `?page=${page - 1}`)}`,
  },
  'a slug after the id': {
    front: '/',
    board: ({ name }, page) => `/sections/${slug(name)}${later(page, `?p=${page}`)}`,
    thread: ({ id, title }, page) => `/questions/${id}/${slug(title)}${later(page, `/p${page}`)}`,
  },
};

describe.each(Object.entries(SCHEMES))('an unknown forum with %s', (_, addresses) => {
  const newForum = () => new FakeForum([3, 17, 1, 6, ...Array<number>(20).fill(2)], addresses);

  it('is crawled whole with few other requests, and recrawled from its listings', async () => {
    const forum = newForum();
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(site.origin + addresses.front);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    const needed = 1 + 6 + 24 + 4;
    expect(site.requests.length).toBeLessThanOrEqual(needed + 5);
    expect(site.paths(/members|calendar|login|search/)).toEqual([]);

    const before = site.requests.length;
    forum.reply(forum.thread(3));
    await crawler.crawl(site.origin + addresses.front);
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
    expect(site.requests.length - before).toBeLessThanOrEqual(6);
  });

  it('is crawled from page 3 of a thread, then from a board, as one forum', async () => {
    const forum = newForum();
    const site = await forum.serve();
    const crawler = await startCrawler();
    await crawler.crawl(site.origin + addresses.thread(forum.thread(2), 3));
    expect(textsOf(crawler.threads())).toEqual(forum.texts([forum.thread(2)]));
    const status = await crawler.crawl(site.origin + addresses.board(forum.boards[0]!, 1));
    const expected = forum.threads.filter(({ id, board }) => id === 2 || board.id === 1);
    expect(textsOf(crawler.threads())).toEqual(forum.texts(expected));
    expect(status.threads).toBe(expected.length);
  });
});

it('learns a pattern that matches every link that it came from', () => {
  const step = fc.stringMatching(/^[a-c0-9()+.$-]{1,8}$/).filter((text) => !/^\.+$/.test(text));
  const links = fc
    .integer({ min: 1, max: 4 })
    .chain((depth) =>
      fc.array(fc.array(step, { minLength: depth, maxLength: depth }), { minLength: 1, maxLength: 6 }),
    );
  const start = new URL('https://example.org/');
  fc.assert(
    fc.property(links, fc.constantFrom('board', 'thread'), (paths, kind) => {
      const urls = paths.map((steps) => new URL(`/${steps.join('/')}`, start));
      const pattern = inducePattern(urls, { start, page: start }, kind);
      expect(urls.filter((url) => !matchPattern(url, pattern)?.isExact)).toEqual([]);
    }),
    { seed: 7, numRuns: 300 },
  );
});

it('gives an address one place, whatever its session id or fragment', () => {
  const session = fc.stringMatching(/^f[0-9a-f]{31}$/);
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), session, (text, id) => {
      const { href } = new URL(text);
      const place = plainPlace(href);
      expect(plainPlace(place.url)).toEqual(place);
      expect(plainPlace(`${href}${href.includes('?') ? '&' : '?'}sid=${id}#p1`)).toEqual(place);
    }),
    { seed: 7, numRuns: 200 },
  );
});
