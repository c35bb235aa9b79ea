/** Writes what one visit found, and decides whether its address is visited again. */
import { factsOf, SUCCESSES, type Outcome } from '#core/outcomes';
import type { VisitResult } from '#crawler/crawl/visits';
import type { joinPages, ThreadPage } from '#crawler/read/index';
import type { Crawl } from '#store/crawls';
import { addPartialPages, deleteEntry, takePartialPages, updateEntry, type Entry } from '#store/frontier';
import { markThreadGone } from '#store/saveThread';
import type { Store } from '#store/store';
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

interface Storing {
  store: Store;
  crawl: Crawl;
  batch: Batch;
  now: number;
}

const MOST_ATTEMPTS = 3;
const LEAST_BACKOFF_MS = 200;

export function backoffUnitMs({ delayMs }: Batch): number {
  return Math.max(LEAST_BACKOFF_MS, delayMs);
}

/** Returns the outcome as stored, which may differ from the job's. */
export function storeVisit(storing: Storing, entry: Entry, result: VisitResult): Outcome {
  const { store, crawl, batch, now } = storing;
  const { outcome, thread } = result;
  const version = entry.version + 1;
  // An optional entry never makes the crawl give up, so a 429 must use up its attempts.
  const attempts =
    outcome === 'rate-limited' && entry.role !== 'optional' ? entry.attempts : entry.attempts + 1;
  const isRetried = factsOf(outcome).retry === 'soon' && attempts < MOST_ATTEMPTS;
  if (isRetried || (outcome === 'read' && thread?.cursor)) {
    if (thread) addPartialPages(store, entry.id, thread.pages);
    const retryAt = Math.ceil(now + backoffUnitMs(batch) * 4 ** attempts);
    updateEntry(store, entry.id, {
      version,
      ...(isRetried ? { attempts, retryAt, outcome, detail: result.detail ?? null } : { attempts: 0 }),
      ...(thread && { cursor: JSON.stringify(thread.cursor) }),
    });
    return outcome;
  }

  const changes: Partial<Entry> = {
    state: entry.isOutdated ? 'due' : 'done',
    ...{ version, outcome, attempts: 0, retryAt: 0, isOutdated: 0, visitedAt: now },
    detail: result.detail ?? null,
    ...(outcome !== 'unchanged' && {
      validators: result.validators ? JSON.stringify(result.validators) : null,
    }),
    ...storeFindings(storing, entry, result),
  };
  // Only what was stored may be taken as read when the forum says that it has not changed.
  if (changes.outcome !== 'read' && changes.outcome !== 'unchanged') changes.validators = null;
  const stored = changes.outcome ?? outcome;
  if (changes.state === 'done' && deservesSecondLook(entry, stored, changes.threadId ?? entry.threadId))
    changes.state = 'parked';
  crawl.visits++;
  if (entry.kind !== 'page' || (outcome !== 'read' && outcome !== 'not-found'))
    updateEntry(store, entry.id, changes);
  // A pager may link past its last page, so an empty one is no failure. But the older threads are reached only through it.
  else if (listsNothing(result) && entry.visitedAt === null)
    updateEntry(store, entry.id, { ...changes, state: 'parked', outcome: null, detail: null });
  else deleteEntry(store, entry.id);
  return stored;
}

/** What looks like a loss may be a passing fault of the forum, so the next crawl looks once more. */
function deservesSecondLook(entry: Entry, outcome: Outcome, threadId: number | null): boolean {
  if (outcome === entry.outcome || SUCCESSES.includes(outcome)) return false;
  // A new thread that is withheld or past a limit will stay so, but an empty page may be a notice that the forum is closed.
  const { trouble, retry } = factsOf(outcome);
  return (
    threadId !== null || entry.kind === 'page' || (entry.kind === 'thread' && Boolean(trouble) && !retry)
  );
}

function listsNothing({ listing }: VisitResult): boolean {
  return !listing || listing.threads.length + listing.boards.length === 0;
}

function storeFindings(
  { store, crawl, batch, now }: Storing,
  entry: Entry,
  result: VisitResult,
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
