/** How a forum's crawl begins, looks for new activity, and ends. Each function belongs inside a transaction. */
import { describeEnding, factsOf, SUCCESSES } from '#core/outcomes';
import { dropKeptPages, updateCrawl, type Crawl } from '#store/crawls';
import { addEntry, ensureEntry, findEntry, updateEntry, type NewEntry } from '#store/frontier';
import {
  countHeld,
  countOutcomes,
  reviveForSweep,
  reviveListings,
  reviveUnfinished,
} from '#store/frontierSets';
import type { Store } from '#store/store';

const HOUR_MS = 3600_000;
export const DAY_MS = 24 * HOUR_MS;
const REFRESH_MS = HOUR_MS / 4;
/** Looking for new activity takes at most this share of a long crawl's requests. */
const REFRESH_SHARE = 0.1;
/** The sweep leaves alone what was visited this recently. */
const SWEEP_AGE_MS = 7 * DAY_MS;
const RETRY_MS = HOUR_MS;
/** Behind every listing and dated thread, and ahead of the sweep. */
export const SITEMAP_PRIORITY = 1;
const MOST_SITEMAPS = 100;

/** Threads that were active today come before boards that have not been opened yet. */
export function boardPriority(now: number): number {
  return now - DAY_MS;
}

export function isWholeForum({ starts }: Pick<Crawl, 'starts'>): boolean {
  return starts.some(({ kind }) => kind === 'forum');
}

export function plantStarts(store: Store, crawl: Crawl, now: number): void {
  const plant = (entry: NewEntry): void =>
    updateEntry(store, ensureEntry(store, crawl.forumId, entry).id, { role: entry.role });
  const listing = (request: string, role: NewEntry['role']): void =>
    plant({ kind: 'listing', key: request, url: request, request, priority: now, role });
  const { listings, recent } = crawl.profile;
  if (isWholeForum(crawl)) {
    for (const request of listings) listing(request, 'start');
    if (recent && !listings.includes(recent)) listing(recent, 'optional');
  }
  for (const { kind, key, url, request } of crawl.starts) {
    if (kind !== 'forum')
      plant({ kind: kind === 'board' ? 'listing' : kind, key, url, request, priority: now, role: 'start' });
  }
}

/** Those that robots.txt names, else the usual place. Sitemaps say nothing of boards, so only a whole forum uses them. */
export function plantSitemaps(store: Store, crawl: Crawl, named: readonly string[]): void {
  const { root, patterns } = crawl.profile;
  if (!isWholeForum(crawl) || patterns?.threads.some(({ slots }) => slots)) return;
  const own = named.filter((url) => URL.parse(url)?.host === crawl.host).slice(0, MOST_SITEMAPS);
  for (const url of own.length > 0 ? own : [`${root}sitemap.xml`])
    addEntry(store, crawl.forumId, {
      kind: 'sitemap',
      key: url,
      url,
      request: url,
      priority: SITEMAP_PRIORITY,
      role: 'optional',
    });
}

/** Goes on with whatever is due. */
export function continueRound(store: Store, crawl: Crawl, now: number): void {
  const isNew = crawl.state === 'done';
  updateCrawl(store, crawl.forumId, {
    state: 'crawling',
    failure: null,
    endedAt: null,
    trouble: 0,
    rateSince: now,
    ratePages: 0,
    heldThreads: countHeld(store, crawl.forumId),
    ...(isNew && { startedAt: now, pages: 0, visits: 0, successes: 0, refreshAt: now + REFRESH_MS }),
  });
}

/** A first crawl, or a recrawl, which reads robots.txt afresh. */
export function startRound(store: Store, crawl: Crawl, now: number): void {
  plantStarts(store, crawl, now);
  reviveListings(store, crawl.forumId, boardPriority(now));
  reviveUnfinished(store, crawl.forumId);
  continueRound(store, { ...crawl, state: 'done' }, now);
  updateCrawl(store, crawl.forumId, { robotsAt: 0, nextAt: null, sweepAt: crawl.sweepAt || now + DAY_MS });
}

/** A large forum takes days, and what is posted meanwhile should not wait for the end. */
export function refreshListings(store: Store, crawl: Crawl, now: number, delayMs: number): void {
  const { forumId, profile } = crawl;
  const recent = profile.recent ? findEntry(store, forumId, 'listing', profile.recent) : undefined;
  let listings = 1;
  if (recent?.outcome && SUCCESSES.includes(recent.outcome))
    updateEntry(store, recent.id, { state: 'due', priority: now });
  else listings = reviveListings(store, forumId, boardPriority(now));
  updateCrawl(store, forumId, {
    refreshAt: Math.ceil(now + Math.max(REFRESH_MS, (listings * delayMs) / REFRESH_SHARE)),
  });
}

/** Listings show new posts, but neither edits nor the deletion of old threads. */
export function startSweep(store: Store, crawl: Crawl, now: number, leastAgeMs = SWEEP_AGE_MS): void {
  const revived = reviveForSweep(store, crawl.forumId, now - leastAgeMs + 1, crawl.settings.sweepPerDay);
  updateCrawl(store, crawl.forumId, { sweepAt: now + DAY_MS });
  if (revived > 0 && crawl.state !== 'crawling') continueRound(store, crawl, now);
}

export function nextRoundAt({ settings }: Pick<Crawl, 'settings'>, endedAt: number): number | null {
  return settings.recrawlHours === null ? null : Math.ceil(endedAt + settings.recrawlHours * HOUR_MS);
}

/** Nothing is due any more. */
export function endRound(store: Store, crawl: Crawl, now: number): void {
  dropKeptPages(store, crawl.forumId);
  const worst = countOutcomes(store, crawl.forumId, 1).find(({ outcome }) => !SUCCESSES.includes(outcome));
  const [example] = worst?.examples ?? [];
  const cause =
    worst && example && describeEnding(example.url, { ...worst, detail: example.detail ?? undefined });
  if (crawl.heldThreads === 0) {
    const nothing = `Fetched ${crawl.pages} pages and extracted no thread`;
    return failRound(
      store,
      crawl,
      now,
      cause
        ? `${nothing}: ${cause}`
        : `${nothing}; check that the forum shows threads to guests, or choose another engine.`,
    );
  }
  // Threads that their forum has withdrawn are news, not a failure.
  const isFailure =
    crawl.successes === 0 && worst && (!factsOf(worst.outcome).isWithdrawn || hasLostItsStarts(store, crawl));
  if (cause && isFailure) return failRound(store, crawl, now, cause);
  // A sweep does not put off the recrawl that was planned before it.
  updateCrawl(store, crawl.forumId, {
    state: 'done',
    endedAt: now,
    nextAt: crawl.nextAt ?? nextRoundAt(crawl, now),
  });
}

function hasLostItsStarts(store: Store, { forumId, profile, starts }: Crawl): boolean {
  return [...profile.listings, ...starts.map(({ key }) => key)].some((key) => {
    const outcome = findEntry(store, forumId, 'listing', key)?.outcome;
    return outcome && !SUCCESSES.includes(outcome);
  });
}

/** What is still due stays so. A forum that is recrawled on a schedule is tried again after a while. */
export function failRound(
  store: Store,
  crawl: Crawl,
  now: number,
  failure: string,
  retryInMs?: number,
): void {
  dropKeptPages(store, crawl.forumId);
  const scheduled = nextRoundAt(crawl, now);
  const nextAt =
    scheduled !== null && retryInMs !== undefined
      ? Math.ceil(now + Math.max(RETRY_MS, retryInMs))
      : scheduled;
  updateCrawl(store, crawl.forumId, { state: 'failed', failure, endedAt: now, nextAt });
}
