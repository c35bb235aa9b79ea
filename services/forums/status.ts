import type { BoardStatus, ForumStatus } from '#core/api/forums';
import { counted } from '#core/counted';
import { isLeftOut } from '#core/crawl';
import { describeEnding, SUCCESSES } from '#core/outcomes';
import { findCrawl, type Crawl } from '#store/crawls';
import { countForum, listBoards, type Forum } from '#store/forums';
import { countDue, countOutcomes, listingNames } from '#store/frontierSets';
import { readHost } from '#store/hosts';
import type { Store } from '#store/store';
import { delayOf } from '#workers/crawl/hostTurns';
import { actionsIn } from './control';

const EXAMPLES = 3;
/** A host is held a few seconds ahead while a job runs, and that is no rest. */
const NOTABLE_REST_MS = 10_000;

export function statusOf(store: Store, forum: Forum): ForumStatus {
  const counts = countForum(store, forum.id);
  const crawl = findCrawl(store, forum.id);
  const held = `${counted(counts.threads, 'thread')} with ${counted(counts.answers, 'answer')}`;
  if (!crawl) {
    const idle = { pages: 0, done: 0, total: 0, pagesPerMinute: 0, outcomes: [], actions: [] };
    return { ...forum, ...counts, ...idle, state: 'imported', sentence: `Imported: ${held}.` };
  }

  const now = Date.now();
  const outcomes = countOutcomes(store, forum.id, EXAMPLES).map(({ outcome, count, examples }) => ({
    outcome,
    count,
    isFailure: !SUCCESSES.includes(outcome),
    sentence: describeEnding(
      counted(count, 'page'),
      { outcome, detail: count === 1 ? (examples[0]?.detail ?? undefined) : undefined },
      { isPlural: count > 1 },
    ),
    examples: examples.map(({ url }) => url),
  }));
  const failures = outcomes.reduce((sum, { isFailure, count }) => sum + (isFailure ? count : 0), 0);
  const room = (crawl.settings.maxThreads ?? Infinity) - crawl.heldThreads;
  const due = Math.min(countDue(store, forum.id), room > 0 ? room : Infinity);
  const isCrawling = crawl.state === 'crawling';
  const pagesPerSecond = isCrawling ? crawl.ratePages / Math.max(1, (now - crawl.rateSince) / 1000) : 0;
  const delayMs = delayOf(store, crawl);
  const restMs = readHost(store, crawl.host).freeAt - now - delayMs;
  const time = (at: number | null): string | undefined =>
    at === null ? undefined : new Date(at).toISOString();
  return {
    ...forum,
    ...counts,
    state: crawl.state,
    sentence: sentenceOf(crawl, held, due, failures, restMs),
    pages: crawl.pages,
    done: crawl.visits,
    total: crawl.visits + due,
    pagesPerMinute: Math.round(pagesPerSecond * 60),
    secondsLeft:
      pagesPerSecond > 0
        ? Math.ceil((due * Math.max(1, crawl.pages / (crawl.visits + 5))) / pagesPerSecond)
        : undefined,
    outcomes,
    actions: actionsIn(crawl.state, failures > 0),
    crawl: {
      starts: crawl.starts.map(({ kind, url }) => ({ scope: kind, url })),
      title: crawl.profile.title,
      engine: crawl.profile.engine,
      needsBrowser: crawl.profile.isRendered ?? false,
      settings: crawl.settings,
      credentialHeader: crawl.credential?.name,
      effectiveDelaySeconds: delayMs / 1000,
      startedAt: new Date(crawl.startedAt).toISOString(),
      endedAt: time(crawl.endedAt),
      nextCrawlAt: crawl.state === 'done' || crawl.state === 'failed' ? time(crawl.nextAt) : undefined,
    },
  };
}

function sentenceOf(crawl: Crawl, held: string, due: number, failures: number, restMs: number): string {
  const waiting = `${counted(due, 'more page')} known`;
  const failed = failures > 0 ? `; ${counted(failures, 'page')} could not be read` : '';
  const { maxThreads } = crawl.settings;
  switch (crawl.state) {
    case 'crawling':
      return restMs > NOTABLE_REST_MS
        ? `Resting for ${Math.ceil(restMs / 1000)} seconds, as the forum is busy: ${held} so far.`
        : `Crawling: ${held} so far, and ${waiting}.`;
    case 'paused':
      return `Paused: ${held}, and ${waiting}.`;
    case 'cancelled':
      return `Cancelled: ${held} kept.`;
    case 'failed':
      return crawl.failure ?? 'Failed.';
    case 'done':
      return `${maxThreads !== null && crawl.heldThreads >= maxThreads ? 'At its limit' : 'Up to date'}: ${held}${failed}.`;
  }
}

/** The boards of its stored threads, and those that the crawl has only seen listed. */
export function boardsOf(store: Store, { id }: Forum): BoardStatus[] {
  const crawl = findCrawl(store, id);
  const leftOut = crawl?.settings.leftOutBoards ?? [];
  const boards = new Map(listBoards(store, id).map((board) => [board.name, board]));
  const seen = [
    ...boards.keys(),
    ...listingNames(store, id),
    ...Object.values(crawl?.profile.boardNames ?? {}),
  ];
  for (const name of [...seen, ...leftOut.filter((board) => !isLeftOut(board, seen))])
    if (!boards.has(name)) boards.set(name, { name, threads: 0, privateThreads: 0, isOpen: false });
  return [...boards.values()]
    .map((board) => ({ ...board, isLeftOut: isLeftOut(board.name, leftOut) }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
