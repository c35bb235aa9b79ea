import { UnburyError } from '#core/errors';
import type { Probed } from '#crawler/crawl/probeJob';
import { crawlsOnHost, findCrawl, type Crawl } from '#store/crawls';
import { findForum, forumIdByName, type Forum } from '#store/forums';
import type { Store } from '#store/store';

export function requireForum(store: Store, forumId: number): Forum {
  const forum = findForum(store, forumId);
  if (!forum)
    throw new UnburyError(
      'not-found',
      'There is no such forum, or it has been removed; choose one from the list.',
    );
  return forum;
}

export function requireCrawl(store: Store, { id, name }: Forum): Crawl {
  const crawl = findCrawl(store, id);
  if (!crawl)
    throw new UnburyError('conflict', `${name} was imported and has no crawl; add its address to crawl it.`);
  return crawl;
}

export function crawlStartedAt(store: Store, url: URL): Crawl | undefined {
  return crawlsOnHost(store, url.host).find(({ starts }) => starts.some(({ given }) => given === url.href));
}

/** The host, with the folder if the forum lives in one. */
export function forumNameOf(root: string): string {
  const { host, pathname } = new URL(root);
  return host + pathname.slice(0, -1);
}

export function nameOf({ profile }: Pick<Probed, 'profile'>): string {
  return forumNameOf(profile.root);
}

/** The stored forum that a probed address belongs to. */
export function forumIdOf(store: Store, probed: Probed): number | undefined {
  const { profile, start } = probed;
  const { host, pathname } = new URL(profile.root);
  const folderOf = (crawl: Crawl): string => new URL(crawl.profile.root).pathname;
  const neighbours = crawlsOnHost(store, host);
  // Without an engine, one board or thread shows too little of a forum to tell its folder.
  const holdsIt = (crawl: Crawl): boolean =>
    Boolean(profile.patterns && crawl.profile.patterns) &&
    start.kind !== 'forum' &&
    start.url.startsWith(crawl.profile.root);
  const crawl =
    crawlStartedAt(store, new URL(start.given)) ??
    neighbours.find((other) => folderOf(other) === pathname && !holdsIt(other)) ??
    neighbours.find(holdsIt);
  return crawl?.forumId ?? forumIdByName(store, nameOf(probed));
}
