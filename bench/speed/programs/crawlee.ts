// The peer of the crawl rows: Crawlee with selectors written for this one forum. It counts the posts and keeps nothing.
// Usage: crawlee ORIGIN memory|disk
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { CheerioAPI } from 'cheerio';
import { PEERS } from '../peers';

/** The little of Crawlee that is used here, since its own types are not installed. */
interface Crawlee {
  CheerioCrawler: new (options: object, configuration: object) => { run(urls: string[]): Promise<unknown> };
  Configuration: new (options: { persistStorage: boolean }) => object;
  log: { setLevel(level: number): void; LEVELS: { ERROR: number } };
}

interface Visit {
  $: CheerioAPI;
  enqueueLinks: (options: { selector: string }) => Promise<unknown>;
}

const REQUESTS_AT_ONCE = 8;

const [origin = '', queue] = process.argv.slice(2);
const { CheerioCrawler, Configuration, log } = createRequire(join(PEERS, 'package.json'))(
  '@crawlee/cheerio',
) as Crawlee;
log.setLevel(log.LEVELS.ERROR);

let postCount = 0;

async function requestHandler({ $, enqueueLinks }: Visit): Promise<void> {
  const title = $('h2.topic-title').text();
  const posts = $('div.post')
    .toArray()
    .map((element) => {
      const post = $(element);
      return {
        title,
        id: post.attr('id'),
        author: post.find('p.author .username').text(),
        createdAt: post.find('p.author time').attr('datetime'),
        text: post.find('div.content').text(),
      };
    });
  postCount += posts.length;
  await enqueueLinks({ selector: title ? 'a[rel=next]' : 'a.forumtitle, a.topictitle, a[rel=next]' });
}

await new CheerioCrawler(
  { requestHandler, minConcurrency: REQUESTS_AT_ONCE, maxConcurrency: REQUESTS_AT_ONCE },
  new Configuration({ persistStorage: queue === 'disk' }),
).run([origin]);
console.log(postCount);
