import type { CrawlInput, CrawlOutput } from '#crawler/crawl/visits';
import { findCrawl, keptPages, wakefulCrawls, type Crawl } from '#store/crawls';
import { dueEntries, hasDueEntries, type Entry } from '#store/frontier';
import { parkEntries } from '#store/frontierSets';
import { delayOf, tryTurn, type Turn } from './crawl/hostTurns';
import { accessOf, hasFreshRobots, visitOf } from './crawl/jobInput';
import { endRound, refreshListings, startRound, startSweep } from './crawl/rounds';
import { ownersOf, storeResults } from './crawl/storeResults';
import type { Batch } from './crawl/storeVisit';
import type { Stage, StageContext, Task } from './stage';

/** Short, so that pausing acts within seconds and a crash repeats little. */
const JOB_BUDGET_MS = 3000;
const MOST_VISITS = 32;
/** For a forum without a delay. */
const JOBS_PER_FORUM = 4;
const MOST_JOBS = 256;

/** The work under way for one forum. */
interface Flight {
  batches: Set<Batch>;
  lastStartedAt: number;
}

class CrawlStage implements Stage {
  readonly name = 'crawl';
  readonly concurrency = MOST_JOBS;
  readonly #flights = new Map<number, Flight>();
  #nextDueAt?: number;

  constructor(private readonly context: StageContext) {}

  nextDueAt(): number | undefined {
    return this.#nextDueAt;
  }

  take(now: number): Task | undefined {
    const crawls = wakefulCrawls(this.context.store, now);
    const resting = crawls.filter(({ freeAt }) => freeAt > now);
    this.#nextDueAt = resting.reduce((soonest, { freeAt }) => Math.min(soonest, freeAt), Infinity);
    // Forums on one host take turns.
    const ready = crawls
      .filter(({ freeAt }) => freeAt <= now)
      .sort((a, b) => this.#flightOf(a.forumId).lastStartedAt - this.#flightOf(b.forumId).lastStartedAt);
    for (const { forumId } of ready) {
      const task = this.#taskFor(forumId, now);
      if (task) return task;
    }
    return undefined;
  }

  #flightOf(forumId: number): Flight {
    let flight = this.#flights.get(forumId);
    if (!flight) this.#flights.set(forumId, (flight = { batches: new Set(), lastStartedAt: 0 }));
    return flight;
  }

  #taskFor(forumId: number, now: number): Task | undefined {
    const { store, settings } = this.context;
    const flight = this.#flightOf(forumId);
    if (flight.batches.size >= JOBS_PER_FORUM) return undefined;
    const crawl = this.#awaken(forumId, now);
    if (crawl?.state !== 'crawling') return undefined;
    const delayMs = delayOf(store, crawl);
    const goesAlone = delayMs > 0 || crawl.trouble > 0 || !hasFreshRobots(crawl, now);
    if (goesAlone && flight.batches.size > 0) return undefined;

    const entries = this.#choose(crawl, flight, delayMs, now);
    if (entries.length === 0) {
      if (flight.batches.size === 0) this.#endIfDone(forumId, now);
      return undefined;
    }
    const input: CrawlInput = {
      access: accessOf(crawl, settings, delayMs, now),
      profile: crawl.profile,
      visits: entries.map(visitOf),
      kept: keptPages(store, forumId, ownersOf(entries)),
      budgetMs: JOB_BUDGET_MS,
    };
    const turn = tryTurn(store, crawl.host, delayMs);
    if (!turn) return undefined;
    const batch: Batch = { entries, delayMs, isPrivate: crawl.credential !== undefined };
    flight.batches.add(batch);
    flight.lastStartedAt = now;
    return () => this.#run(forumId, batch, input, turn).finally(() => flight.batches.delete(batch));
  }

  /** Starts what the calendar says is due: a recrawl, a sweep, or a look for new activity. */
  #awaken(forumId: number, now: number): Crawl | undefined {
    const { store } = this.context;
    const crawl = findCrawl(store, forumId);
    if (crawl?.state === 'crawling' && now < Math.min(crawl.refreshAt, crawl.sweepAt)) return crawl;
    return store.transaction(() => {
      const current = findCrawl(store, forumId);
      if (!current || current.state === 'paused' || current.state === 'cancelled') return undefined;
      if (current.state !== 'crawling' && (current.nextAt ?? Infinity) <= now)
        startRound(store, current, now);
      else if (current.sweepAt <= now) startSweep(store, current, now);
      else if (current.state === 'crawling') refreshListings(store, current, now, delayOf(store, current));
      return findCrawl(store, forumId);
    });
  }

  #choose(crawl: Crawl, flight: Flight, delayMs: number, now: number): Entry[] {
    const { store } = this.context;
    const flying = [...flight.batches].flatMap(({ entries }) => entries);
    const isNewThread = ({ kind, threadId }: Entry): boolean => kind === 'thread' && threadId === null;
    let room = (crawl.settings.maxThreads ?? Infinity) - crawl.heldThreads;
    if (room <= 0) parkEntries(store, crawl.forumId, { onlyGrowth: true });
    room -= flying.filter(isNewThread).length;

    const limit = Math.min(MOST_VISITS, Math.ceil(JOB_BUDGET_MS / delayMs));
    const due = dueEntries(
      store,
      crawl.forumId,
      now,
      limit,
      flying.map(({ id }) => id),
    );
    const ahead = [...flying];
    const end = due.findIndex((entry) => {
      // Under a limit the most recent threads should get the room, and a listing ahead may show them.
      const mayWasteRoom = room < Infinity && ahead.some(({ kind }) => kind !== 'thread');
      const mustWait = isNewThread(entry)
        ? room-- <= 0 || mayWasteRoom
        : entry.kind === 'sitemap' && ahead.length > 0;
      ahead.push(entry);
      return mustWait;
    });
    return end < 0 ? due : due.slice(0, end);
  }

  #endIfDone(forumId: number, now: number): void {
    const { store } = this.context;
    if (hasDueEntries(store, forumId)) return;
    store.transaction(() => {
      const crawl = findCrawl(store, forumId);
      if (crawl?.state === 'crawling' && !hasDueEntries(store, forumId)) endRound(store, crawl, now);
    });
  }

  async #run(forumId: number, batch: Batch, input: CrawlInput, turn: Turn): Promise<void> {
    const { store, runner } = this.context;
    let output: CrawlOutput | undefined;
    let restMs = 0;
    try {
      const result = (output = await runner.run('crawl', input));
      if (batch.entries.some(({ kind, cursor }) => kind === 'thread' && cursor !== null))
        batch.join = (await import('#crawler/read/index')).joinPages;
      restMs = store.transaction(() => {
        const crawl = findCrawl(store, forumId);
        return crawl ? storeResults(store, crawl, batch, result, Date.now()) : 0;
      });
    } finally {
      turn.end(output?.traffic, restMs);
    }
  }
}

/** Keeps each forum's crawl supplied with jobs, at the pace that its host allows. */
export function createCrawlStage(context: StageContext): Stage {
  return new CrawlStage(context);
}
