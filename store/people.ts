import type { ForumStance, Stance } from '#core/api/forYou';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import type { Store } from './store';
import { hashOf } from './tokens';
import { threadIsVisibleTo } from './visibility';

type Identity = Pick<Viewer, 'visitorToken'> & { account?: { id: string } };

/** Only a hash of a browser's token is kept, so a copy of the record opens nobody's history. */
function keyOf({ account, visitorToken }: Identity): string | undefined {
  if (account) return `account:${account.id}`;
  return visitorToken ? `visitor:${hashOf(visitorToken)}` : undefined;
}

/** The person behind a viewer, if anything is kept about them. */
export function findPerson(store: Store, viewer: Identity): number | undefined {
  const key = keyOf(viewer);
  return key === undefined ? undefined : store.value('SELECT id FROM people WHERE key = ?', key);
}

/** Starts a history if there is none, so call it only to keep a vote or a choice. */
export function ensurePerson(store: Store, viewer: Identity): number {
  const key = keyOf(viewer);
  if (key === undefined)
    throw new UnburyError('unauthenticated', 'This cannot be kept for you; allow cookies or sign in.');
  return findPerson(store, viewer) ?? store.insert('INSERT INTO people (key) VALUES (?)', key);
}

export function erasePerson(store: Store, viewer: Identity): void {
  store.run('DELETE FROM people WHERE key = ?', keyOf(viewer) ?? '');
}

/** Moves a browser's history into an account. Where both chose for one forum, the browser's choice is the newer. */
export function moveHistoryToAccount(store: Store, visitorToken: string, accountId: string): void {
  if (findPerson(store, { visitorToken }) === undefined) return;
  store.transaction(() => {
    const from = findPerson(store, { visitorToken });
    const to = ensurePerson(store, { account: { id: accountId } });
    store.run('UPDATE OR IGNORE votes SET person_id = ? WHERE person_id = ?', to, from);
    store.run('UPDATE OR REPLACE forum_stances SET person_id = ? WHERE person_id = ?', to, from);
    erasePerson(store, { visitorToken });
  });
}

/** By a forum's id. */
export function stancesOf(store: Store, personId: number | undefined): Map<number, Stance> {
  const rows = store.all<{ forumId: number; stance: Stance }>(
    'SELECT forum_id AS forumId, stance FROM forum_stances WHERE person_id = ?',
    personId ?? null,
  );
  return new Map(rows.map(({ forumId, stance }) => [forumId, stance]));
}

export function describeStances(store: Store, personId: number): ForumStance[] {
  return store.all(
    'SELECT name, stance FROM forum_stances JOIN forums ON forums.id = forum_id WHERE person_id = ? ORDER BY name',
    personId,
  );
}

/** A forum in which the viewer can read nothing is not known to exist. */
export function visibleForumId(store: Store, viewer: Viewer, name: string): number | undefined {
  return store.value(
    `SELECT id FROM forums WHERE name = ?
     AND EXISTS (SELECT 1 FROM threads WHERE forum_id = forums.id AND ${threadIsVisibleTo(store, viewer)})`,
    name,
  );
}

export function setStance(store: Store, personId: number, forumId: number, stance: Stance): void {
  if (stance === 'normal')
    store.run('DELETE FROM forum_stances WHERE person_id = ? AND forum_id = ?', personId, forumId);
  else store.run('INSERT OR REPLACE INTO forum_stances VALUES (?, ?, ?)', personId, forumId, stance);
}
