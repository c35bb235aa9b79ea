/** Passing faults of a forum, which must cost no thread and no post, and must not keep a crawl from ending. */
import { describe, expect, it } from 'vitest';
import { OPERATOR } from '#core/viewer';
import { addPartialPages, findEntry, takePartialPages, updateEntry } from '#store/frontier';
import { crawled, startCrawler } from './crawling';
import { FakeForum, sizes, textsOf } from './fakeForum';
import { redirect, type Answer } from './server';

/** With its date, the generic reader takes it for a post. */
const notice = (
  byline = '',
) => `<article class="post">${byline}<time datetime="2024-01-01T00:00:00Z">1 Jan</time>
  <div class="post-content">${'The database is being repaired, so please come back in an hour. '.repeat(5)}</div></article>`;
const NOTICE = notice();

describe.each([null, 'generic'])('with the engine %s, a notice', (engine) => {
  it('to which threads redirect does not take their place', async () => {
    const forum = new FakeForum(sizes(6));
    const { crawler, again } = await crawled(forum, { engine });
    const signed = notice('<a class="author" href="/members/ann">ann</a>');
    forum.intercept = ({ pathname }) =>
      pathname === '/closed.html' ? forum.frame('Closed', signed) : redirect('/closed.html');
    await again('sweep');
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('on a later page does not replace the posts from there on', async () => {
    const forum = new FakeForum([12, ...sizes(5)]);
    const { crawler, again } = await crawled(forum, { engine });
    forum.intercept = ({ search }) => (search === '?t=1&start=5' ? forum.frame('Closed', NOTICE) : undefined);
    await again('sweep');
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('in place of a new thread is not stored, and the next crawl gets the thread', async () => {
    const forum = new FakeForum(sizes(6));
    const { crawler, again } = await crawled(forum, { engine });
    const before = forum.texts();
    forum.addThread(2);
    forum.intercept = ({ search }) => (search === '?t=7' ? forum.frame('Closed', NOTICE) : undefined);
    await again();
    expect(textsOf(crawler.threads())).toEqual(before);
    forum.intercept = undefined;
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });
});

describe('a later page of a board', () => {
  const SECOND_PAGE = '?f=1&start=5';
  it.each<[string, Answer]>([
    ['empty', { body: NOTICE }],
    ['missing', { status: 404 }],
    ['no page', { headers: { 'content-type': 'image/png' } }],
  ])('that was %s is read in the next crawl, with those after it', async (_, answer) => {
    const forum = new FakeForum(sizes(36));
    forum.intercept = ({ search }) => (search === SECOND_PAGE ? answer : undefined);
    const { crawler, again } = await crawled(forum);
    expect(crawler.threads()).toHaveLength(29);
    forum.intercept = undefined;
    await again();
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });

  it('that stays missing is asked for twice, and is no failure', async () => {
    const forum = new FakeForum(sizes(18));
    forum.intercept = ({ search }) => (search === SECOND_PAGE ? { status: 404 } : undefined);
    const { site, crawler, id, again } = await crawled(forum);
    expect(crawler.forums.status(OPERATOR, id).outcomes.filter(({ isFailure }) => isFailure)).toEqual([]);
    await again();
    await again();
    expect(site.paths(/f=1&start=5/)).toHaveLength(2);
  });
});

describe('a thread that redirects to another', () => {
  it('does not replace that one with a part of it', async () => {
    const forum = new FakeForum([12, 2]);
    const { crawler, again } = await crawled(forum);
    const good = forum.texts();
    const answers: Record<string, Answer> = {
      '?t=2': redirect('/viewtopic.php?t=1'),
      '?t=1&start=5': { status: 404 },
    };
    forum.intercept = ({ search }) => answers[search];
    await again('sweep');
    expect(textsOf(crawler.threads())).toEqual(good);
  });

  it('leaves no pages of an unfinished reading to be joined to that one later', async () => {
    const forum = new FakeForum([12, 2]);
    const { crawler, id, again } = await crawled(forum);
    const entry = findEntry(crawler.store, id, 'thread', '1')!;
    updateEntry(crawler.store, entry.id, { state: 'parked', cursor: '{}' });
    addPartialPages(crawler.store, entry.id, [{ posts: [{ id: '1', text: 'Stale' }] }]);
    forum.intercept = ({ search }) => (search === '?t=2' ? redirect('/viewtopic.php?t=1') : undefined);
    await again('sweep');
    expect(takePartialPages(crawler.store, entry.id)).toEqual([]);
  });

  it('is not taken as unchanged because that one is', async () => {
    const forum = new FakeForum(sizes(2));
    forum.intercept = (url, { headers }) => {
      if (!url.searchParams.has('t')) return undefined;
      const body = forum.page(url);
      if (!body) return redirect('/viewtopic.php?t=1');
      return headers['if-modified-since']
        ? { status: 304 }
        : { headers: { 'last-modified': 'Mon, 01 Jan 2024 10:00:00 GMT' }, body };
    };
    const { crawler, again } = await crawled(forum);
    forum.remove(2);
    await again('sweep');
    expect(textsOf(crawler.threads())).toEqual(forum.texts());
  });
});

describe('a crawl', () => {
  it('ends though a sitemap that it only guessed at always answers 429', async () => {
    const forum = new FakeForum(sizes(2));
    forum.intercept = ({ pathname }) => (pathname === '/sitemap.xml' ? { status: 429 } : undefined);
    const { site, crawler, id } = await crawled(forum);
    expect(crawler.forums.status(OPERATOR, id)).toMatchObject({ state: 'done', threads: 2 });
    expect(site.paths(/sitemap/)).toHaveLength(3);
  });

  it('gives up on a page that failed once and then always answers 429', async () => {
    const forum = new FakeForum(sizes(2));
    const { crawler, id } = await crawled(forum);
    forum.intercept = () => ({ status: 429 });
    crawler.store.transaction(() => {
      crawler.store.run(
        "UPDATE frontier SET state = 'due', attempts = 1 WHERE kind = 'thread' AND key = '1'",
      );
      crawler.store.run("UPDATE crawls SET state = 'crawling', trouble = 54");
    });
    expect(await crawler.finish(id)).toMatchObject({
      state: 'failed',
      sentence: expect.stringContaining('one request too many'),
    });
  });

  it('of one host goes on while another never answers', async () => {
    const [silent, sound] = [new FakeForum(sizes(6)), new FakeForum([3, 7, 4])];
    const [silentSite, soundSite] = [await silent.serve(), await sound.serve()];
    const crawler = await startCrawler();
    const waiting = await crawler.add(silentSite.origin);
    let hanging = 0;
    silent.intercept = () => Boolean(++hanging) || undefined;
    await expect.poll(() => hanging).toBeGreaterThan(0);
    expect(await crawler.crawl(soundSite.origin)).toMatchObject({ state: 'done', threads: 3 });
    expect(crawler.forums.status(OPERATOR, waiting).state).toBe('crawling');
    silentSite.stop();
  });
});
