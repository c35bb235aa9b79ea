/** Turns what listings and sitemaps show into work. */
import { isLeftOut } from '#core/crawl';
import { factsOf } from '#core/outcomes';
import type { ListingCursor, ListingFindings, SitemapFindings } from '#crawler/crawl/visits';
import type { ListedThread } from '#crawler/read/index';
import type { Crawl } from '#store/crawls';
import { addEntry, ensureEntry, findEntry, updateEntry, type Entry } from '#store/frontier';
import { countListings } from '#store/frontierSets';
import type { Store } from '#store/store';
import { boardPriority, SITEMAP_PRIORITY } from './rounds';

/** The cursor of a `page` entry. */
export interface Walk extends ListingCursor {
  listingId: number;
  /** A listing's first walk goes to its end. Later ones stop where nothing has changed. */
  isWhole: boolean;
}

/** Ends a crawl that something endless has passed for boards. */
const MOST_BOARDS = 10_000;
const DEEPEST_SITEMAP = 3;
const DUE = { state: 'due', attempts: 0, retryAt: 0 } as const;

/** Returns what the listing's own entry should remember. */
export function storeListing(
  store: Store,
  crawl: Crawl,
  entry: Entry,
  listing: ListingFindings,
  now: number,
): Partial<Entry> {
  const { forumId, settings } = crawl;
  const walk = entry.kind === 'page' ? (JSON.parse(entry.cursor ?? '') as Walk) : undefined;
  const listingId = walk?.listingId ?? entry.id;
  const board = entry.board ?? listing.name ?? null;
  const room = listing.boards.length > 0 ? Math.max(0, MOST_BOARDS - countListings(store, forumId)) : 0;
  for (const { key, url, request, name } of listing.boards.slice(0, room))
    addEntry(store, forumId, {
      kind: 'listing',
      key,
      url,
      request,
      board: name,
      priority: boardPriority(crawl.startedAt),
    });
  if (isLeftOut(board, settings.leftOutBoards)) return { board, outcome: 'left-out' };

  // A board may be empty, but a front page that is empty has changed beyond recognition.
  if (crawl.profile.listings.includes(entry.key) && listing.threads.length + listing.boards.length === 0)
    return { outcome: 'nothing-found' };

  // Undated threads keep the listing's order.
  const priorities = listing.threads.map(
    ({ activeAt }, index) => Math.min(now, Date.parse(activeAt ?? '')) || entry.priority - index - 1,
  );
  const changes = listing.threads.map((thread, index) =>
    noteThread(
      store,
      crawl,
      listingId,
      { ...thread, board },
      Math.max(SITEMAP_PRIORITY + 1, priorities[index] ?? 0),
    ),
  );
  // Pinned threads stand on top, so it is the bottom of a page that tells whether the next has news.
  const hasNewsBelow = changes.length === 0 || changes.at(-1) === true;
  const isWhole = walk?.isWhole ?? (entry.cursor === null && entry.role !== 'optional');
  const isWorthGoingOn = isWhole || (hasNewsBelow && (walk !== undefined || entry.cursor !== null));
  if (listing.next && listing.nextCursor && isWorthGoingOn) {
    const next: Walk = { ...listing.nextCursor, listingId, isWhole };
    const step = {
      url: listing.next,
      request: listing.next,
      board,
      priority: Math.max(SITEMAP_PRIORITY + 1, Math.min(entry.priority, priorities.at(-1) ?? Infinity) - 1),
      cursor: JSON.stringify(next),
    };
    const page = ensureEntry(store, forumId, {
      ...step,
      kind: 'page',
      key: `${listingId}:${isWhole}:${next.number}`,
    });
    if (page.state !== 'due') updateEntry(store, page.id, { ...step, ...DUE });
  }
  if (walk) return {};
  const keys = listing.threads.map(({ key }) => key);
  const before = JSON.parse(entry.cursor ?? '[]') as string[];
  // What stood below the page's present last thread may just have been pushed to the next page.
  const last = before.indexOf(keys.at(-1) ?? '');
  const reach = listing.next && (last >= 0 || hasNewsBelow) ? Math.max(0, last) : before.length;
  revisitVanished(store, crawl, before.slice(0, reach), keys);
  return { board, cursor: JSON.stringify(keys) };
}

/** A thread that has left its place on a first page was deleted, moved or hidden. */
function revisitVanished(store: Store, crawl: Crawl, before: string[], keys: string[]): void {
  const present = new Set(keys);
  for (const key of before) {
    const entry = present.has(key) ? undefined : findEntry(store, crawl.forumId, 'thread', key);
    if (entry?.state === 'done' && entry.threadId !== null) updateEntry(store, entry.id, DUE);
  }
}

/** Makes a thread due if it is new or has changed, and says whether this listing showed anything else before. */
function noteThread(
  store: Store,
  crawl: Crawl,
  listingId: number,
  thread: ListedThread & { board?: string | null },
  priority: number,
): boolean {
  const { key, url, request, board, fingerprint = '' } = thread;
  const known = findEntry(store, crawl.forumId, 'thread', key);
  // Each listing is compared with itself, since two may describe one thread differently.
  const shown = JSON.parse(known?.fingerprints ?? '{}') as Record<number, string>;
  const fingerprints = JSON.stringify({ ...shown, [listingId]: fingerprint });
  if (!known) {
    addEntry(store, crawl.forumId, { kind: 'thread', key, url, request, board, priority, fingerprints });
    return true;
  }
  const before = shown[listingId];
  const visitedAt = known.visitedAt ?? 0;
  const isBack =
    known.threadId !== null &&
    known.outcome &&
    factsOf(known.outcome).isWithdrawn &&
    visitedAt < crawl.startedAt;
  if (before === fingerprint && !isBack) return false;

  const isToldAlready = fingerprint !== '' && Object.values(shown).includes(fingerprint);
  const activeAt = Date.parse(thread.activeAt ?? '');
  const mayBeNewer = Number.isNaN(activeAt)
    ? fingerprint !== '' && visitedAt < crawl.startedAt
    : activeAt > visitedAt;
  const hasChanged = !isToldAlready && (before !== undefined || mayBeNewer);
  const changes: Partial<Entry> = { fingerprints, board: board ?? known.board };
  if (known.state !== 'done') {
    Object.assign(changes, { url, request, priority: Math.max(known.priority, priority) });
    if (hasChanged && before !== undefined) changes.isOutdated = 1;
  } else if (hasChanged || isBack) Object.assign(changes, DUE, { url, request, priority, validators: null });
  updateEntry(store, known.id, changes);
  return before !== fingerprint;
}

/** A sitemap's cursor is set while it lists threads without a time by which its index could say that it changed. */
export function storeSitemap(
  store: Store,
  crawl: Crawl,
  entry: Entry,
  sitemap: SitemapFindings,
  now: number,
): Partial<Entry> {
  const own = JSON.parse(entry.fingerprints) as { depth?: number; time?: string };
  const depth = (own.depth ?? 1) + 1;
  for (const { url, fingerprint: time } of depth > DEEPEST_SITEMAP ? [] : sitemap.sitemaps) {
    if (new URL(url).host !== crawl.host) continue;
    const fingerprints = JSON.stringify({ depth, time });
    const child = ensureEntry(store, crawl.forumId, {
      kind: 'sitemap',
      key: url,
      url,
      request: url,
      priority: SITEMAP_PRIORITY,
      fingerprints,
    });
    if (
      child.role === null &&
      child.fingerprints !== fingerprints &&
      time !== (JSON.parse(child.fingerprints) as typeof own).time
    )
      updateEntry(store, child.id, { ...DUE, fingerprints });
  }
  for (const thread of sitemap.threads)
    noteThread(
      store,
      crawl,
      0,
      thread,
      Math.max(SITEMAP_PRIORITY, Math.min(now, Date.parse(thread.activeAt ?? '') || 0)),
    );
  return { cursor: sitemap.threads.length + sitemap.sitemaps.length > 0 && !own.time ? '{}' : null };
}
