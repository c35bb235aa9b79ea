/** Stores how a forum is to be crawled, and brings its frontier and threads in line with that. */
import type { CrawlSettings, ForumChanges } from '#core/api/forums';
import { isLeftOut, type Credential, type Profile, type Start } from '#core/crawl';
import type { Guide } from '#crawler/crawl/guide';
import {
  dropKeptPages,
  findCrawl,
  keepPages,
  savePlan,
  saveRobots,
  updateCrawl,
  type Crawl,
} from '#store/crawls';
import { setForumWeight, setOpenBoards } from '#store/forums';
import { ensureEntry, findEntry, updateEntry } from '#store/frontier';
import {
  clearFrontier,
  forgetListings,
  rekeyThread,
  reviveParked,
  threadsOfForum,
} from '#store/frontierSets';
import { markThreadGone } from '#store/saveThread';
import type { Store } from '#store/store';
import {
  continueRound,
  nextRoundAt,
  plantSitemaps,
  plantStarts,
  SITEMAP_PRIORITY,
  startRound,
} from '#workers/crawl/rounds';
import { requireCrawl, requireForum } from './find';
import { isSame } from './input';
import type { Probe } from './probe';

export interface NewPlan {
  settings: CrawlSettings;
  credential?: Credential;
  probed?: { probe: Probe; Guide: typeof Guide };
  /** Otherwise a crawl begins only if the change lets it find more. */
  mustCrawl: boolean;
}

/** The engines take a while to load, and most commands need none. */
export async function loadGuide(): Promise<typeof Guide> {
  return (await import('#crawler/crawl/guide')).Guide;
}

/** Belongs inside a transaction. A forum without a crawl needs a probe. */
export function applyPlan(
  store: Store,
  forumId: number,
  { settings, credential, probed, mustCrawl }: NewPlan,
): void {
  const now = Date.now();
  const before = findCrawl(store, forumId);
  const guide = probed && new probed.Guide(profileAfter(before, probed.probe));
  const profile = guide?.profile ?? before?.profile;
  if (!profile) throw new Error('A new forum must be probed.');
  const addressing = (of: Profile): unknown => [of.engine, of.root, of.patterns, of.isRendered];
  const isRemapped = before !== undefined && !isSame(addressing(before.profile), addressing(profile));
  const starts = probed && guide ? startsAfter(before, probed.probe.start, guide) : (before?.starts ?? []);
  savePlan(store, forumId, { settings, credential, profile, starts });

  if (isRemapped && guide) remap(store, before, guide);
  const wasLeftOut = before?.settings.leftOutBoards ?? [];
  const showsMore =
    before &&
    (!isSame(before.credential, credential) ||
      wasLeftOut.some((board) => !isLeftOut(board, settings.leftOutBoards)));
  if (showsMore) {
    forgetListings(store, forumId);
    dropKeptPages(store, forumId);
  }
  if (!isSame(wasLeftOut, settings.leftOutBoards)) leaveOut(store, forumId, settings.leftOutBoards);
  const hasMoreRoom = before && (settings.maxThreads ?? Infinity) > (before.settings.maxThreads ?? Infinity);

  const crawl = requireCrawl(store, requireForum(store, forumId));
  const isUnderWay = crawl.state === 'crawling' || crawl.state === 'paused';
  const isWidened = isRemapped || showsMore || hasMoreRoom;
  if (isUnderWay && !isRemapped && !showsMore) {
    plantStarts(store, crawl, now);
    if (hasMoreRoom) reviveParked(store, forumId);
    if (mustCrawl) continueRound(store, crawl, now);
  } else if (mustCrawl || (isWidened && crawl.state !== 'cancelled')) {
    startRound(store, crawl, now);
    if (!mustCrawl && crawl.state === 'paused') updateCrawl(store, forumId, { state: 'paused' });
  } else if (settings.recrawlHours !== before?.settings.recrawlHours) {
    updateCrawl(store, forumId, { nextAt: nextRoundAt(crawl, crawl.endedAt ?? now) });
  }
  if (probed) keepFindings(store, crawl, probed.probe);
}

/** What was learned from a whole forum is worth more than what one of its boards or threads shows. */
function profileAfter(before: Crawl | undefined, { profile, start }: Probe): Profile {
  const old = before?.profile;
  const isPart = start.kind !== 'forum' && old?.engine === profile.engine && start.url.startsWith(old.root);
  if (!isPart || !old.patterns) return profile;
  if (old.patterns.threads.length > 0 && before?.heldThreads) return old;
  // One board's threads may share a folder that the forum's other threads are not in.
  return profile.root.startsWith(old.root) ? { ...profile, root: old.root } : profile;
}

/** Where an address lies now that its forum has another origin or folder. Only a front page shows that a folder has moved. */
function rebased(url: string, old: Profile, { root }: Profile): string {
  const sameFolder = new URL(root).origin + url.slice(new URL(url).origin.length);
  const hasMoved = old.listings.length > 0 && url.startsWith(old.root) && !sameFolder.startsWith(root);
  return hasMoved ? root + url.slice(old.root.length) : sameFolder;
}

function startsAfter(before: Crawl | undefined, added: Start, guide: Guide): Start[] {
  const moved = (url: string): string => rebased(url, before?.profile ?? guide.profile, guide.profile);
  return [
    ...(before?.starts ?? []).filter(
      ({ given, kind, key }) => given !== added.given && (kind !== added.kind || key !== added.key),
    ),
    added,
  ].map((start) => {
    const url = moved(start.url);
    const address = start.kind === 'forum' ? undefined : guide.classify(url);
    const isKnown = address?.kind === start.kind && 'key' in address;
    return { ...start, url, request: moved(start.request), ...(isKnown && address) };
  });
}

/** Another engine or address names threads differently. They keep their records, and are all read again. */
function remap(store: Store, { forumId, profile }: Crawl, guide: Guide): void {
  clearFrontier(store, forumId);
  for (const thread of threadsOfForum(store, forumId)) {
    const url = rebased(thread.url, profile, guide.profile);
    const address = guide.classify(url);
    const place = address.kind === 'thread' ? address : { key: thread.key, url, request: url };
    rekeyThread(store, thread.id, place.key);
    const entry = ensureEntry(store, forumId, { ...place, kind: 'thread', priority: SITEMAP_PRIORITY });
    updateEntry(store, entry.id, { threadId: thread.id });
  }
}

function leaveOut(store: Store, forumId: number, boards: readonly string[]): void {
  for (const { id, key, category } of threadsOfForum(store, forumId)) {
    const entry = isLeftOut(category, boards) ? findEntry(store, forumId, 'thread', key) : undefined;
    if (!entry) continue;
    markThreadGone(store, id);
    updateEntry(store, entry.id, { outcome: 'left-out', validators: null });
  }
}

function keepFindings(store: Store, crawl: Crawl, { kept, sitemaps, traffic }: Probe): void {
  keepPages(store, crawl.forumId, kept);
  plantSitemaps(store, crawl, sitemaps);
  if (traffic.robots) saveRobots(store, crawl.forumId, traffic.robots);
  updateCrawl(store, crawl.forumId, {
    pages: (findCrawl(store, crawl.forumId)?.pages ?? 0) + traffic.requests,
  });
}

/** The settings that an imported forum has too. */
export function saveRanking(store: Store, forumId: number, { weight, openBoards }: ForumChanges): void {
  if (weight !== undefined) setForumWeight(store, forumId, weight);
  if (openBoards !== undefined) setOpenBoards(store, forumId, openBoards);
}
