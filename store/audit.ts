import type { Viewer } from '#core/viewer';
import type { Store } from './store';

export interface Action {
  /** A short name such as `verdict` or `account.disable`. */
  action: string;
  /** What was done, to follow the actor's name: "disabled the account of Ann". No secrets and no posts' text. */
  summary: string;
  threadId?: number;
  postRowId?: number;
  /** Whatever undoing it needs. */
  undo?: unknown;
}

export interface LoggedAction {
  id: number;
  at: number;
  actorId: string;
  actorName: string;
  action: string;
  summary: string;
  threadId: number | null;
  postRowId: number | null;
  undo: string | null;
  isUndone: number;
}

const ACTIONS = `SELECT id, at, actor_id AS actorId, actor_name AS actorName, action, summary, thread_id AS threadId,
  post_id AS postRowId, undo, is_undone AS isUndone FROM audit_log`;

/** Who acts: an account, or whoever runs a command. */
export function actorOf({ account }: Viewer): { id: string; name: string } {
  return account ?? { id: '', name: 'The command line' };
}

export function recordAction(
  store: Store,
  viewer: Viewer,
  { action, summary, threadId, postRowId, undo }: Action,
): number {
  const { id, name } = actorOf(viewer);
  return store.insert(
    'INSERT INTO audit_log (at, actor_id, actor_name, action, summary, thread_id, post_id, undo) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    ...[Date.now(), id, name, action, summary, threadId ?? null, postRowId ?? null],
    undo === undefined ? null : JSON.stringify(undo),
  );
}

export function findAction(store: Store, id: number): LoggedAction | undefined {
  return store.get(`${ACTIONS} WHERE id = ?`, id);
}

/** The verdict action that is in force on a post. */
export function lastVerdictAction(store: Store, postRowId: number): LoggedAction | undefined {
  return store.get(
    `${ACTIONS} WHERE post_id = ? AND action = 'verdict' AND NOT is_undone ORDER BY id DESC LIMIT 1`,
    postRowId,
  );
}

export function markUndone(store: Store, id: number): void {
  store.run('UPDATE audit_log SET is_undone = 1 WHERE id = ?', id);
}

/** Newest first. With `only`, just the actions of those names. */
export function listActions(
  store: Store,
  before: number,
  limit: number,
  only?: readonly string[],
): LoggedAction[] {
  return store.all(
    `${ACTIONS} WHERE id < @before AND (@only IS NULL OR action IN (SELECT value FROM json_each(@only))) ORDER BY id DESC LIMIT @limit`,
    { before, limit, only: only ? JSON.stringify(only) : null },
  );
}
