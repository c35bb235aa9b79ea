import { createHash } from 'node:crypto';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import type { Store } from './store';

type Identity = Pick<Viewer, 'visitorToken'> & { account?: { id: string } };

/** Only a hash of a browser's token is kept, so a copy of the record opens nobody's history. */
function keyOf({ account, visitorToken }: Identity): string | undefined {
  if (account) return `account:${account.id}`;
  return visitorToken ? `visitor:${createHash('sha256').update(visitorToken).digest('hex')}` : undefined;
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
