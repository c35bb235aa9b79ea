import type { Invitation, LinkKind } from '#core/api/accounts';
import type { AccountRole } from '#core/viewer';
import type { Store } from './store';
import { hashOf, newToken, now } from './tokens';

interface NewLink {
  kind: LinkKind;
  expiresAt: string;
  /** The role of the account that the link makes. */
  role?: AccountRole;
  note?: string;
  /** The account whose password the link resets. */
  userId?: string;
  issuerId?: string;
}

export interface AccountLink {
  id: number;
  kind: LinkKind;
  role: AccountRole | null;
  userId: string | null;
}

/** Returns the link's token. */
export function insertLink(store: Store, { kind, expiresAt, role, note, userId, issuerId }: NewLink): string {
  const token = newToken();
  store.run('DELETE FROM account_links WHERE expires_at <= ?', now());
  store.run(
    'INSERT INTO account_links (token_hash, kind, expires_at, role, note, user_id, issuer_id) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[hashOf(token), kind, expiresAt, role, note, userId, issuerId],
  );
  return token;
}

export function findLink(store: Store, token: string): AccountLink | undefined {
  return store.get(
    'SELECT id, kind, role, user_id AS userId FROM account_links WHERE token_hash = ? AND expires_at > ?',
    hashOf(token),
    now(),
  );
}

export function listInvitations(store: Store): Invitation[] {
  return store.all(
    `SELECT links.id, links.role, note, users.name AS invitedBy, expires_at AS expiresAt
     FROM account_links AS links LEFT JOIN users ON users.id = issuer_id
     WHERE kind = 'invitation' AND expires_at > ? ORDER BY links.id DESC`,
    now(),
  );
}

export function deleteLinks(
  store: Store,
  by: 'id' | 'kind' | 'user_id' | 'issuer_id',
  value: string | number,
): void {
  store.run(`DELETE FROM account_links WHERE ${by} = ?`, value);
}
