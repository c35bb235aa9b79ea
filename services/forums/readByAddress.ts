import { isLeftOut } from '#core/crawl';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import type { Guide } from '#crawler/crawl/guide';
import type { ThreadCursor } from '#crawler/crawl/visits';
import type { Place, ThreadPage } from '#crawler/read/index';
import { crawlsOnHost, findCrawl, saveRobots, updateCrawl, type Crawl } from '#store/crawls';
import { ensureEntry, findEntry, updateEntry } from '#store/frontier';
import { readThread, threadIdByKey, threadIdByUrl } from '#store/readThread';
import { audiencesOf } from '#store/visibility';
import { delayOf, inTurn } from '#workers/crawl/hostTurns';
import { accessOf } from '#workers/crawl/jobInput';
import { isWholeForum } from '#workers/crawl/rounds';
import { storeThread } from '#workers/crawl/storeThread';
import type { ServiceContext } from '../context';
import { createRateLimit } from '../rateLimit';
import { loadGuide } from './applyPlan';
import { parseAddress } from './input';
import { refusalOf } from './probe';

/** A person is waiting, so a longer thread is left to the crawl. */
const READING_BUDGET_MS = 25_000;

/** One answer for what is outside the crawls and what the viewer may not see, so that neither tells of the other. */
function notHere(): UnburyError {
  return new UnburyError(
    'not-found',
    'That address is no thread of a forum that this site searches; search for its words, or ask an admin to add the forum.',
  );
}

export function createAddressReader(
  context: ServiceContext,
): (viewer: Viewer, address: string) => Promise<string> {
  const { store, pipeline } = context;
  const personLimit = createRateLimit({ what: 'threads fetched for you', most: 10, perSeconds: 600 });
  const forumLimit = createRateLimit({ what: 'threads fetched from that forum', most: 20, perSeconds: 300 });

  const find = async (viewer: Viewer, url: URL): Promise<number | undefined> => {
    const Guide = await loadGuide();
    const { withoutSession } = await import('#crawler/read/index');
    const stored = threadIdByUrl(store, withoutSession(url.href));
    if (stored !== undefined) return stored;
    for (const crawl of crawlsOnHost(store, url.host)) {
      const guide = new Guide(crawl.profile);
      const own = withoutSession(new URL(crawl.profile.root).origin + url.pathname + url.search);
      const address = guide.classify(own);
      if (address.kind !== 'thread' && address.kind !== 'post') continue;
      const place = address.kind === 'thread' ? address : { key: '', url: own, request: own };
      const known = threadIdByKey(store, crawl.forumId, place.key);
      if (known !== undefined || !mayFetch(context, crawl, place)) return known;
      await personLimit(viewer);
      await forumLimit(String(crawl.forumId));
      return fetchThread(context, crawl, guide, place);
    }
    return undefined;
  };

  return async (viewer, address) => {
    // A private site refuses a visitor before anything is fetched.
    audiencesOf(store, viewer);
    const threadId = await find(viewer, parseAddress(address));
    if (threadId === undefined || !readThread(store, viewer, threadId, { textOnly: true })) throw notHere();
    await pipeline.settle([threadId]);
    return String(threadId);
  };
}

/** Within a board, only what its listing has shown is known to belong to it. */
function mayFetch({ store }: ServiceContext, crawl: Crawl, { key }: Place): boolean {
  if (crawl.state === 'paused' || crawl.state === 'cancelled') return false;
  if (crawl.heldThreads >= (crawl.settings.maxThreads ?? Infinity)) return false;
  const entry = findEntry(store, crawl.forumId, 'thread', key);
  return entry ? entry.outcome !== 'left-out' : isWholeForum(crawl);
}

async function fetchThread(
  context: ServiceContext,
  crawl: Crawl,
  { profile }: Guide,
  asked: Place,
): Promise<number | undefined> {
  const { store, settings, pipeline } = context;
  const delayMs = delayOf(store, crawl);
  const access = { ...accessOf(crawl, settings, delayMs, Date.now()), credential: undefined };
  const budgetMs = Math.max(READING_BUDGET_MS, 2 * delayMs);
  const input = { access, profile, visits: [{ kind: 'thread' as const, place: asked }], budgetMs };
  const {
    results: [result],
    traffic,
  } = await inTurn(store, crawl.host, delayMs, () => pipeline.local.run('crawl', input));
  if (traffic.robots) saveRobots(store, crawl.forumId, traffic.robots);
  if (!result || (crawl.credential && result.outcome === 'needs-login')) return undefined;
  const [page] = result.thread?.pages ?? [];
  if (result.outcome !== 'read' || !result.thread || !page) throw refusalOf('That thread', result);
  return keepThread(context, crawl.forumId, { ...result.thread, page });
}

interface Fetched {
  place: Place;
  page: ThreadPage;
  cursor?: ThreadCursor;
  isCut?: boolean;
}

function keepThread(
  { store, pipeline }: ServiceContext,
  forumId: number,
  { place, page, cursor, isCut = false }: Fetched,
): number | undefined {
  const threadId = store.transaction(() => {
    const now = Date.now();
    const crawl = findCrawl(store, forumId);
    // A permalink may have led to a stored thread, which is only the crawl's to change.
    const known = threadIdByKey(store, forumId, place.key);
    if (!crawl || known !== undefined || !place.key || isLeftOut(page.category, crawl.settings.leftOutBoards))
      return known;
    const entry = ensureEntry(store, forumId, { ...place, kind: 'thread', priority: now });
    if (cursor) {
      updateEntry(store, entry.id, { state: 'due', priority: now });
      if (crawl.state === 'done') updateCrawl(store, forumId, { state: 'crawling', endedAt: null });
      return null;
    }
    const changes = storeThread(store, crawl, entry, { place, page, isCut, isPrivate: false }, now);
    updateEntry(store, entry.id, { ...changes, state: 'done', visitedAt: now });
    updateCrawl(store, forumId, { heldThreads: crawl.heldThreads });
    return changes.threadId ?? undefined;
  });
  pipeline.wake();
  if (threadId === null)
    throw new UnburyError(
      'unavailable',
      'That thread is long and is being fetched; try again in a few minutes.',
    );
  return threadId;
}
