/** Writes what one job found, and decides from its failures whether the crawl goes on. */
import { describeEnding, factsOf, SUCCESSES, TROUBLE_LIMIT } from '#core/outcomes';
import type { CrawlOutput } from '#crawler/crawl/visits';
import { dropKeptPages, savePlan, saveRobots, updateCrawl, type Crawl } from '#store/crawls';
import { entryById, type Entry } from '#store/frontier';
import type { Store } from '#store/store';
import { failRound, plantSitemaps } from './rounds';
import { backoffUnitMs, storeVisit, type Batch } from './storeVisit';

/** A host that asks for a longer rest ends the crawl, so that a command does not seem to hang. */
const LONGEST_REST_MS = 15 * 60_000;
const RATE_WINDOW_MS = 120_000;

/** The pages that a probe kept for an entry go by these names. */
export function ownersOf(entries: readonly Entry[]): string[] {
  return entries.map(({ kind, key, request }) => (kind === 'thread' ? key : request));
}

/** Returns how long the host should rest because of its failures. */
export function storeResults(
  store: Store,
  crawl: Crawl,
  batch: Batch,
  output: CrawlOutput,
  now: number,
): number {
  const { results, traffic, sitemaps } = output;
  if (traffic.robots) saveRobots(store, crawl.forumId, traffic.robots);
  const bodyKind = results.flatMap(({ thread }) => thread?.pages[0]?.bodyKind ?? [])[0];
  if (bodyKind && !crawl.profile.bodyKind)
    savePlan(store, crawl.forumId, { ...crawl, profile: { ...crawl.profile, bodyKind } });
  if (sitemaps) plantSitemaps(store, crawl, sitemaps);
  dropKeptPages(store, crawl.forumId, ownersOf(batch.entries.slice(0, results.length)));

  let cause: string | undefined;
  let backoffMs = 0;
  for (const [index, result] of results.entries()) {
    const { id = 0, version } = batch.entries[index] ?? {};
    const entry = entryById(store, id);
    // A result that comes twice, or after a newer one, changes nothing.
    if (!entry || entry.version !== version || entry.state === 'done') continue;
    const outcome = storeVisit({ store, crawl, batch, now }, entry, result);
    const { trouble = 0, retry } = factsOf(outcome);
    if (SUCCESSES.includes(outcome) || outcome === 'cut-short')
      Object.assign(crawl, { trouble: 0, successes: crawl.successes + 1 });
    else if (entry.role !== 'optional' && (entry.attempts === 0 || outcome !== 'server-error'))
      crawl.trouble += trouble;
    // A few broken pages that fail again and again do not make a broken forum. A 429 uses up no attempt, so only this ends it.
    if (trouble && (entry.attempts === 0 || outcome === 'rate-limited'))
      cause = describeEnding(entry.url, { ...result, outcome });
    if (retry === 'soon')
      backoffMs = backoffUnitMs(batch) * 2 ** (Math.min(crawl.trouble, TROUBLE_LIMIT) / 15);
  }

  // Halving the window keeps the rate recent.
  const kept = now - crawl.rateSince > RATE_WINDOW_MS ? 0.5 : 1;
  const { visits, successes, trouble, heldThreads } = crawl;
  updateCrawl(store, crawl.forumId, {
    ...{ visits, successes, trouble, heldThreads },
    pages: crawl.pages + traffic.requests,
    rateSince: Math.round(now - (now - crawl.rateSince) * kept),
    ratePages: Math.round((crawl.ratePages + traffic.requests) * kept),
  });
  if (crawl.state !== 'crawling') return backoffMs;
  if (traffic.restMs > LONGEST_REST_MS) {
    const until = new Date(now + traffic.restMs).toISOString();
    failRound(
      store,
      crawl,
      now,
      `${crawl.host} asked for no requests until ${until}; crawl it again after that.`,
      traffic.restMs,
    );
  } else if (cause && trouble >= TROUBLE_LIMIT) {
    failRound(
      store,
      crawl,
      now,
      `The crawl stopped after repeated failures: ${cause}`,
      backoffMs || undefined,
    );
  }
  return backoffMs;
}
