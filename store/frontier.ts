/** The addresses that a crawl knows, one row at a time. */
import type { Outcome } from '#core/outcomes';
import { assignments, selection } from './columns';
import type { Store } from './store';

export interface NewEntry {
  /** A `page` is a listing's page after its first. */
  kind: 'thread' | 'listing' | 'page' | 'sitemap';
  key: string;
  url: string;
  request: string;
  priority: number;
  /** A `start` is visited in every crawl. So is an `optional` one, which may be missing without that being a failure. */
  role?: 'start' | 'optional' | null;
  /** A listing's name, or a thread's board. */
  board?: string | null;
  /** JSON, as are `validators` and `cursor`. */
  fingerprints?: string;
  cursor?: string | null;
}

export interface Entry extends Required<NewEntry> {
  id: number;
  /** A `parked` entry waits for the next crawl. */
  state: 'due' | 'done' | 'parked';
  version: number;
  attempts: number;
  retryAt: number;
  isOutdated: number;
  outcome: Outcome | null;
  detail: string | null;
  visitedAt: number | null;
  threadId: number | null;
  /** A digest of the thread's first post. */
  opening: string | null;
  validators: string | null;
}

const ENTRIES = `SELECT ${selection([
  'id',
  'kind',
  'key',
  'url',
  'request',
  'role',
  'board',
  'state',
  'priority',
  'version',
  'attempts',
  'retryAt',
  'isOutdated',
  'outcome',
  'detail',
  'visitedAt',
  'threadId',
  'opening',
  'fingerprints',
  'validators',
  'cursor',
])} FROM frontier`;

export function entryById(store: Store, id: number): Entry | undefined {
  return store.get(`${ENTRIES} WHERE id = ?`, id);
}

export function findEntry(
  store: Store,
  forumId: number,
  kind: Entry['kind'],
  key: string,
): Entry | undefined {
  return store.get(`${ENTRIES} WHERE forum_id = ? AND kind = ? AND key = ?`, forumId, kind, key);
}

export function entryByOpening(store: Store, forumId: number, opening: string): Entry | undefined {
  return store.get(`${ENTRIES} WHERE forum_id = ? AND opening = ?`, forumId, opening);
}

/** Adds it as due. One that is already known stays as it is. */
export function addEntry(store: Store, forumId: number, entry: NewEntry): void {
  store.run(
    `INSERT OR IGNORE INTO frontier (forum_id, kind, key, url, request, priority, role, board, fingerprints, cursor)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    forumId,
    entry.kind,
    entry.key,
    entry.url,
    entry.request,
    entry.priority,
    entry.role ?? null,
    entry.board ?? null,
    entry.fingerprints ?? '{}',
    entry.cursor ?? null,
  );
}

/** The entry, added if it is new. */
export function ensureEntry(store: Store, forumId: number, entry: NewEntry): Entry {
  addEntry(store, forumId, entry);
  const found = findEntry(store, forumId, entry.kind, entry.key);
  if (!found) throw new Error(`The frontier refused the entry ${entry.url}.`);
  return found;
}

export function updateEntry(store: Store, id: number, changes: Partial<Entry>): void {
  store.run(`UPDATE frontier SET ${assignments(changes)} WHERE id = @id`, { ...changes, id });
}

export function deleteEntry(store: Store, id: number): void {
  store.run('DELETE FROM frontier WHERE id = ?', id);
}

export function dueEntries(
  store: Store,
  forumId: number,
  now: number,
  limit: number,
  except: Iterable<number>,
): Entry[] {
  return store.all(
    `${ENTRIES} INDEXED BY frontier_due WHERE forum_id = ? AND state = 'due' AND retry_at <= ?
       AND id NOT IN (SELECT value FROM json_each(?))
     ORDER BY priority DESC LIMIT ?`,
    forumId,
    now,
    JSON.stringify([...except]),
    limit,
  );
}

export function hasDueEntries(store: Store, forumId: number): boolean {
  return Boolean(
    store.value(
      "SELECT 1 FROM frontier INDEXED BY frontier_due WHERE forum_id = ? AND state = 'due'",
      forumId,
    ),
  );
}

export function addPartialPages(store: Store, id: number, pages: readonly unknown[]): void {
  for (const page of pages)
    store.run('INSERT INTO partial_pages (frontier_id, page) VALUES (?, ?)', id, JSON.stringify(page));
}

/** Removes them as it returns them. */
export function takePartialPages<Page>(store: Store, id: number): Page[] {
  const pages = store.column<string>('SELECT page FROM partial_pages WHERE frontier_id = ? ORDER BY id', id);
  store.run('DELETE FROM partial_pages WHERE frontier_id = ?', id);
  return pages.map((page) => JSON.parse(page) as Page);
}
