import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  detectEngine,
  joinPages,
  parsePage,
  readThread,
  withoutSession,
  type ThreadPage,
} from '#crawler/read/index';
import { describeNeeding, sharedPath } from '../support/needs';

const ORIGIN = 'http://forum.test';
const letters = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, '');

function loadSite(name: string) {
  const lines = brotliDecompressSync(readFileSync(sharedPath(`data/sites/${name}.jsonl.br`)));
  const bodies = new Map<string, string>();
  for (const line of lines.toString().trim().split('\n')) {
    const { path, status, body } = JSON.parse(line);
    if (status === 200) bodies.set(withoutSession(ORIGIN + path), body);
  }
  const requests: string[] = [];
  const get = (url: string) => {
    requests.push(url);
    const body = bodies.get(url);
    if (body === undefined) throw new Error(`${url} was not recorded.`);
    return parsePage({ url, body: body.replaceAll('{{origin}}', ORIGIN) });
  };
  return {
    get,
    has: (url: string) => bodies.has(url),
    requests,
    truth: JSON.parse(readFileSync(sharedPath(`data/sites/${name}.truth.json`), 'utf8')),
  };
}

/** Follows what the engine says, as a crawl does. */
function walk({ get }: ReturnType<typeof loadSite>) {
  const front = get(`${ORIGIN}/`);
  const engine = detectEngine(front)!;
  const { root, listings } = engine.site(front);
  const queue = new Set(listings);
  const listed = new Map();
  const boards: string[] = [];
  for (const request of queue) {
    const listing = engine.readListing(request === front.url ? front : get(request), root)!;
    for (const board of listing.boards) queue.add(board.request);
    boards.push(...listing.boards.map((board) => board.url));
    if (listing.next) queue.add(listing.next);
    for (const thread of listing.threads) listed.set(thread.key, thread);
  }
  const threads = [...listed.values()].map((row) => {
    const requests: string[] = [row.request];
    const pages: ThreadPage[] = [];
    for (const request of requests) {
      pages.push(readThread(get(request), engine, root)!);
      requests.push(...pages.at(-1)!.next);
    }
    return { row, requests, ...joinPages(pages as [ThreadPage]) };
  });
  return { engine, threads, listings: [...queue, ...boards] };
}

function expectTruth(thread: ThreadPage, truth) {
  expect(thread.title).toBe(truth.title);
  expect(thread.posts.map((post) => [post.author, post.createdAt?.slice(0, 16)])).toEqual(
    truth.posts.map((post) => [post.author, post.createdAt.slice(0, 16)]),
  );
  thread.posts.forEach((post, at) => {
    const { text, quote } = truth.posts[at];
    expect(letters(post.text.replace(/ \(http\S+\)/g, ''))).toBe(letters(text));
    expect(post.quotes?.map((found) => letters(found.text))).toEqual(quote && [letters(quote)]);
  });
}

describeNeeding(['shared'], 'the recorded sites', () => {
  describe.each(['phpbb', 'mybb', 'nodebb', 'bbpress'])('%s', (name) => {
    let site: ReturnType<typeof loadSite>;
    let walked: ReturnType<typeof walk>;
    const truthOf = (thread: ThreadPage) =>
      site.truth.threads.find(({ posts }) => thread.posts[0]!.text.includes(posts[0].marker));
    beforeAll(() => {
      site = loadSite(name);
      walked = walk(site);
    }, 120_000);

    it('is read whole by its engine, in few requests', () => {
      expect(walked.engine.name).toBe(name);
      expect(walked.threads).toHaveLength(site.truth.threads.length);
      expect(site.requests.length).toBeLessThanOrEqual(site.truth.minimumRequests + 2);
      for (const thread of walked.threads) {
        const truth = truthOf(thread);
        expectTruth(thread, truth);
        expect(thread).toMatchObject({
          category: truth.board,
          isFirst: true,
          place: { key: thread.row.key, url: thread.row.url },
        });
        expect(thread.row.fingerprint).toBeTruthy();
      }
    });

    it('is read by the generic reader, with the same ids', () => {
      for (const thread of walked.threads) {
        const urls = thread.requests.map((url, at) =>
          url.includes('/api/') ? thread.row.url + (at ? `?page=${at + 1}` : '') : url,
        );
        const pages = urls.map((url) => readThread(site.get(url))!);
        expect(pages, urls[0]).not.toContain(undefined);
        const generic = joinPages(pages as [ThreadPage]);
        expectTruth(generic, truthOf(thread));
        expect(generic.posts.map((post) => post.id)).toEqual(thread.posts.map((post) => post.id));
      }
    });

    it('has no posts on its front page or boards for the generic reader', () => {
      const urls = [...walked.listings].map((url) => url.replace('/api/', '/'));
      expect(urls.filter((url) => site.has(url) && readThread(site.get(url)))).toEqual([]);
    });
  });
});
