import type { Validators } from '#core/crawl';
import type { Settings } from '#core/settings';
import type { ThreadCursor, Visit } from '#crawler/crawl/visits';
import type { Access } from '#crawler/fetch/fetcher';
import type { Crawl } from '#store/crawls';
import type { Entry } from '#store/frontier';
import { DAY_MS } from './rounds';
import type { Walk } from './storeListing';

/** RFC 9309, 2.4. */
export function hasFreshRobots(crawl: Crawl, now: number): boolean {
  return now - crawl.robotsAt < DAY_MS;
}

export function accessOf(crawl: Crawl, settings: Settings, delayMs: number, now: number): Access {
  return {
    origin: new URL(crawl.profile.root).origin,
    isPrivateNetwork: crawl.profile.isPrivateNetwork,
    delayMs,
    contact: settings.contact,
    credential: crawl.credential,
    robots: hasFreshRobots(crawl, now) ? crawl.robots : undefined,
  };
}

export function visitOf({ kind, key, url, request, ...entry }: Entry): Visit {
  const parsed = <Value>(json: string | null): Value | undefined =>
    json === null ? undefined : (JSON.parse(json) as Value);
  const validators = parsed<Validators>(entry.validators);
  switch (kind) {
    case 'thread':
      return { kind, place: { key, url, request }, validators, cursor: parsed<ThreadCursor>(entry.cursor) };
    case 'page':
      return { kind: 'listing', request, cursor: parsed<Walk>(entry.cursor) };
    default:
      return { kind, request, validators };
  }
}
