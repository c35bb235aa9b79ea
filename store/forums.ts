import { queueAllThreads } from './queues';
import type { Store } from './store';

export interface Forum {
  id: number;
  /** The `forum` of the thread format, usually a host name. */
  name: string;
  isSample: boolean;
  /** Multiplies the forum's scores in ranking. */
  weight: number;
}

type ForumRow = Omit<Forum, 'isSample'> & { isSample: number };

const FORUMS = 'SELECT id, name, is_sample AS isSample, weight FROM forums';

function toForum(row: ForumRow): Forum {
  return { ...row, isSample: Boolean(row.isSample) };
}

export function listForums(store: Store): Forum[] {
  return store.all<ForumRow>(`${FORUMS} ORDER BY name`).map(toForum);
}

export function findForum(store: Store, id: number): Forum | undefined {
  const row = store.get<ForumRow>(`${FORUMS} WHERE id = ?`, id);
  return row && toForum(row);
}

export function forumIdByName(store: Store, name: string): number | undefined {
  return store.value('SELECT id FROM forums WHERE name = ?', name);
}

/** The forum that holds the thread at this address. The sample does not count, since it is about to make way. */
export function forumIdOfThread(store: Store, url: string): number | undefined {
  return store.value(
    'SELECT forum_id FROM threads JOIN forums ON forums.id = forum_id WHERE url = ? AND NOT is_sample',
    url,
  );
}

/** The id of the forum with this name, added if it is new. The first real forum takes the sample's place. */
export function ensureForum(store: Store, name: string, { isSample = false } = {}): number {
  return store.transaction(() => {
    const known = forumIdByName(store, name);
    if (known !== undefined) return known;
    for (const sampleId of store.column<number>('SELECT id FROM forums WHERE is_sample'))
      removeForum(store, sampleId);
    return store.insert('INSERT INTO forums (name, is_sample) VALUES (?, ?)', name, Number(isSample));
  });
}

export function hasEverHadForum(store: Store): boolean {
  return store.count("SELECT seq FROM sqlite_sequence WHERE name = 'forums'") > 0;
}

export function setForumWeight(store: Store, id: number, weight: number): void {
  store.run('UPDATE forums SET weight = ? WHERE id = ?', weight, id);
}

export function removeForum(store: Store, id: number): void {
  store.transaction(() => {
    queueAllThreads(store, 'index_queue', id);
    store.run('DELETE FROM forums WHERE id = ?', id);
  });
}

export interface Board {
  /** Empty for threads in no board. */
  name: string;
  threads: number;
  privateThreads: number;
  isOpen: boolean;
}

export function listBoards(store: Store, forumId: number): Board[] {
  const open = new Set(store.column<string>('SELECT board FROM open_boards WHERE forum_id = ?', forumId));
  return store
    .all<Omit<Board, 'isOpen'>>(
      `SELECT coalesce(category, '') AS name, count(*) AS threads, sum(is_private) AS privateThreads
       FROM threads WHERE forum_id = ? AND NOT is_gone AND NOT is_taken_down GROUP BY 1 ORDER BY 1`,
      forumId,
    )
    .map((board) => ({ ...board, isOpen: open.has(board.name) }));
}

/** Opens the private threads of exactly these boards to everyone. */
export function setOpenBoards(store: Store, forumId: number, boards: readonly string[]): void {
  store.transaction(() => {
    store.run('DELETE FROM open_boards WHERE forum_id = ?', forumId);
    for (const board of new Set(boards)) store.run('INSERT INTO open_boards VALUES (?, ?)', forumId, board);
    queueAllThreads(store, 'index_queue', forumId);
  });
}

export interface ForumCounts {
  threads: number;
  answers: number;
  /** Threads in another language than English, which are judged by thread signals alone. */
  foreignThreads: number;
}

export function countForum(store: Store, forumId: number): ForumCounts {
  const counts = store.get<ForumCounts>(
    `SELECT count(*) AS threads, total(answer_count) AS answers, total(NOT is_english) AS foreignThreads
     FROM threads WHERE forum_id = ? AND NOT is_gone AND NOT is_taken_down`,
    forumId,
  );
  return counts ?? { threads: 0, answers: 0, foreignThreads: 0 };
}
