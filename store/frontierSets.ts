/** Changes and counts over all the addresses of one forum. */
import { outcomesWhere, SUCCESSES, type Outcome } from '#core/outcomes';
import type { Store } from './store';

const list = (outcomes: readonly Outcome[]): string => outcomes.map((outcome) => `'${outcome}'`).join();
const MAKE_DUE = "UPDATE frontier SET state = 'due', attempts = 0, retry_at = 0";
const IS_COUNTED = "outcome IS NOT NULL AND role IS NOT 'optional'";
/** A guess that once proved wrong is not made again. */
const MAY_EXIST = "(role IS NOT 'optional' OR coalesce(outcome, '') NOT IN ('not-found', 'nothing-found'))";

/** Makes the first page of each listing due, to see what is new. */
export function reviveListings(store: Store, forumId: number, priority: number): number {
  return store.run(
    `${MAKE_DUE}, priority = max(priority, ?) WHERE forum_id = ? AND kind = 'listing' AND state <> 'due' AND ${MAY_EXIST}`,
    priority,
    forumId,
  ).changes;
}

/** What a new crawl visits besides listings: its starts, what the last one left, and what may work now. */
export function reviveUnfinished(store: Store, forumId: number): void {
  store.run(
    `${MAKE_DUE} WHERE forum_id = ? AND state <> 'due' AND (
       state = 'parked' OR (role IS NOT NULL AND ${MAY_EXIST})
       OR outcome IN (${list(outcomesWhere(({ retry }) => retry))})
       OR (kind = 'sitemap' AND cursor IS NOT NULL))`,
    forumId,
  );
}

export function reviveFailures(store: Store, forumId: number): void {
  store.run(
    `${MAKE_DUE}, validators = NULL WHERE forum_id = ? AND state <> 'due' AND ${IS_COUNTED} AND outcome NOT IN (${list(SUCCESSES)})`,
    forumId,
  );
}

export function reviveParked(store: Store, forumId: number): void {
  store.run(`${MAKE_DUE} WHERE forum_id = ? AND state = 'parked'`, forumId);
}

/** Queues, behind all else, the stored threads that were visited longest ago. */
export function reviveForSweep(store: Store, forumId: number, visitedBefore: number, limit: number): number {
  return store.run(
    `${MAKE_DUE}, priority = 0 WHERE id IN (
       SELECT id FROM frontier INDEXED BY frontier_sweep
       WHERE forum_id = ? AND thread_id IS NOT NULL AND visited_at < ? AND state = 'done' AND outcome IS NOT 'left-out'
       ORDER BY visited_at LIMIT ?)`,
    forumId,
    visitedBefore,
    limit,
  ).changes;
}

/** The forum will look different from now on, so listings are walked to their ends and nothing half read is kept. */
export function forgetListings(store: Store, forumId: number): void {
  store.run(
    'DELETE FROM partial_pages WHERE frontier_id IN (SELECT id FROM frontier WHERE forum_id = ?)',
    forumId,
  );
  store.run("DELETE FROM frontier WHERE forum_id = ? AND kind = 'page'", forumId);
  store.run(
    `UPDATE frontier SET version = version + 1, cursor = NULL, validators = NULL
     WHERE forum_id = ? AND (kind = 'listing' OR (kind = 'thread' AND state <> 'done'))`,
    forumId,
  );
  store.run(
    `${MAKE_DUE}, validators = NULL WHERE forum_id = ? AND outcome IN ('needs-login', 'left-out')`,
    forumId,
  );
}

/** `onlyGrowth` leaves due what keeps the stored threads fresh. */
export function parkEntries(store: Store, forumId: number, { onlyGrowth }: { onlyGrowth: boolean }): void {
  store.run(
    `UPDATE frontier INDEXED BY frontier_due SET state = 'parked' WHERE forum_id = ? AND state = 'due' AND (NOT ? OR CASE kind
       WHEN 'thread' THEN thread_id IS NULL
       WHEN 'listing' THEN cursor IS NULL
       WHEN 'page' THEN cursor ->> 'isWhole'
       ELSE 1 END)`,
    forumId,
    Number(onlyGrowth),
  );
}

export function clearFrontier(store: Store, forumId: number): void {
  store.run('DELETE FROM frontier WHERE forum_id = ?', forumId);
}

export function countDue(store: Store, forumId: number): number {
  return store.count(
    "SELECT count(*) FROM frontier INDEXED BY frontier_due WHERE forum_id = ? AND state = 'due'",
    forumId,
  );
}

export function countHeld(store: Store, forumId: number): number {
  return store.count('SELECT count(*) FROM frontier WHERE forum_id = ? AND thread_id IS NOT NULL', forumId);
}

export interface OutcomeCount {
  outcome: Outcome;
  count: number;
  examples: { url: string; detail: string | null }[];
}

/** The commonest first. */
export function countOutcomes(store: Store, forumId: number, examples: number): OutcomeCount[] {
  const counted = `frontier INDEXED BY frontier_outcomes WHERE forum_id = ? AND ${IS_COUNTED}`;
  return store
    .all<Omit<OutcomeCount, 'examples'>>(
      `SELECT outcome, count(*) AS count FROM ${counted} GROUP BY outcome ORDER BY count DESC`,
      forumId,
    )
    .map((row) => ({
      ...row,
      examples: store.all(
        `SELECT url, detail FROM ${counted} AND outcome = ? LIMIT ?`,
        forumId,
        row.outcome,
        examples,
      ),
    }));
}

export function countListings(store: Store, forumId: number): number {
  return store.count("SELECT count(*) FROM frontier WHERE forum_id = ? AND kind = 'listing'", forumId);
}

export function listingNames(store: Store, forumId: number): string[] {
  return store.column(
    "SELECT DISTINCT board FROM frontier WHERE forum_id = ? AND kind = 'listing' AND board IS NOT NULL",
    forumId,
  );
}

export interface HeldThread {
  id: number;
  key: string;
  url: string;
  category: string | null;
}

export function threadsOfForum(store: Store, forumId: number): HeldThread[] {
  return store.all('SELECT id, key, url, category FROM threads WHERE forum_id = ? AND NOT is_gone', forumId);
}

/** Does nothing if another thread has the key. */
export function rekeyThread(store: Store, id: number, key: string): void {
  store.run('UPDATE OR IGNORE threads SET key = ? WHERE id = ?', key, id);
}

export function livePosts(store: Store, threadId: number): { id: string; text: string }[] {
  return store.all('SELECT key AS id, text FROM posts WHERE thread_id = ? AND NOT is_gone', threadId);
}
