/** Writes what one job found, with the work that follows from it. */
import { describeEnding, factsOf, SUCCESSES, TROUBLE_LIMIT } from '#core/outcomes';
import type { CrawlOutput, VisitResult } from '#crawler/crawl/visits';
import type { joinPages, ThreadPage } from '#crawler/read/index';
import { dropKeptPages, savePlan, saveRobots, updateCrawl, type Crawl } from '#store/crawls';
import {
  addPartialPages,
  deleteEntry,
  entryById,
  takePartialPages,
  updateEntry,
  type Entry,
} from '#store/frontier';
import { markThreadGone } from '#store/saveThread';
import type { Store } from '#store/store';
import { failRound, plantSitemaps } from './rounds';
import { storeListing, storeSitemap } from './storeListing';
import { storeThread } from './storeThread';

export interface Batch {
  entries: Entry[];
  delayMs: number;
  /** Whether its job carried a credential. */
  isPrivate: boolean;
  /** Needed only for a thread that an earlier job began. */
  join?: typeof joinPages;
}

const MOST_ATTEMPTS = 3;
const LEAST_BACKOFF_MS = 200;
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
    const { outcome } = storeResult(store, crawl, batch, entry, result, now);
    const { trouble = 0, retry } = factsOf(outcome);
    if (SUCCESSES.includes(outcome) || outcome === 'cut-short')
      Object.assign(crawl, { trouble: 0, successes: crawl.successes + 1 });
    else if (entry.role !== 'optional' && (entry.attempts === 0 || outcome !== 'server-error'))
      crawl.trouble += trouble;
    // A few broken pages that fail again and again do not make a broken forum.
    if (trouble && entry.attempts === 0) cause = describeEnding(entry.url, { ...result, outcome });
    if (retry === 'soon')
      backoffMs =
        Math.max(LEAST_BACKOFF_MS, batch.delayMs) * 2 ** (Math.min(crawl.trouble, TROUBLE_LIMIT) / 15);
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

function storeResult(
  store: Store,
  crawl: Crawl,
  batch: Batch,
  entry: Entry,
  result: VisitResult,
  now: number,
): VisitResult {
  const { outcome, thread } = result;
  const version = entry.version + 1;
  const attempts = outcome === 'rate-limited' ? entry.attempts : entry.attempts + 1;
  const isRetried = factsOf(outcome).retry === 'soon' && attempts < MOST_ATTEMPTS;
  if (isRetried || (outcome === 'read' && thread?.cursor)) {
    if (thread) addPartialPages(store, entry.id, thread.pages);
    const retryAt = Math.ceil(now + Math.max(LEAST_BACKOFF_MS, batch.delayMs) * 4 ** attempts);
    updateEntry(store, entry.id, {
      version,
      ...(isRetried ? { attempts, retryAt, outcome, detail: result.detail ?? null } : { attempts: 0 }),
      ...(thread && { cursor: JSON.stringify(thread.cursor) }),
    });
    return result;
  }

  const changes: Partial<Entry> = {
    state: entry.isOutdated ? 'due' : 'done',
    ...{ version, outcome, attempts: 0, retryAt: 0, isOutdated: 0, visitedAt: now },
    detail: result.detail ?? null,
    ...(outcome !== 'unchanged' && {
      validators: result.validators ? JSON.stringify(result.validators) : null,
    }),
    ...storeFindings(store, crawl, batch, entry, result, now),
  };
  // Only what was stored may be taken as read when the forum says that it has not changed.
  if (changes.outcome !== 'read' && changes.outcome !== 'unchanged') changes.validators = null;
  // What looks like the loss of a stored thread may be a passing fault of the forum, so the next crawl looks once more.
  const isNewLoss = changes.outcome !== entry.outcome && !SUCCESSES.includes(changes.outcome ?? outcome);
  if (isNewLoss && changes.state === 'done' && (changes.threadId ?? entry.threadId) !== null)
    changes.state = 'parked';
  crawl.visits++;
  if (entry.kind === 'page' && (outcome === 'read' || outcome === 'not-found')) deleteEntry(store, entry.id);
  else updateEntry(store, entry.id, changes);
  return { outcome: changes.outcome ?? outcome };
}

function storeFindings(
  store: Store,
  crawl: Crawl,
  batch: Batch,
  entry: Entry,
  result: VisitResult,
  now: number,
): Partial<Entry> {
  const { outcome, thread, listing, sitemap } = result;
  if (listing) return storeListing(store, crawl, entry, listing, now);
  if (sitemap) return storeSitemap(store, crawl, entry, sitemap, now);
  if (entry.kind !== 'thread') return {};

  const earlier = entry.cursor === null ? [] : takePartialPages<ThreadPage>(store, entry.id);
  const [first, ...rest] = [...earlier, ...(thread?.pages ?? [])];
  if (outcome === 'read' && thread && first) {
    const page = batch.join?.([first, ...rest]) ?? first;
    const whole = { place: thread.place, page, isCut: thread.isCut ?? false, isPrivate: batch.isPrivate };
    return { cursor: null, ...storeThread(store, crawl, entry, whole, now) };
  }
  // A credential that has expired makes every thread ask for a login, and only a first page speaks for its thread.
  const isWithdrawn =
    factsOf(outcome).isWithdrawn && !thread && !(batch.isPrivate && outcome === 'needs-login');
  if (isWithdrawn && entry.threadId !== null) markThreadGone(store, entry.threadId);
  return { cursor: null };
}
