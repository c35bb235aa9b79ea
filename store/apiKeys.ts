import type { ApiKey, IssuedKey, NewKey } from '#core/api/accounts';
import type { Store } from './store';
import { hashOf, inDays, newToken, now } from './tokens';

/** Lets people and secret scanners tell what a stray key is for. */
const KEY_PREFIX = 'unbury_';
const ENDING_LENGTH = 4;

export type StoredKey = ApiKey & { ownerId: string };

const KEYS = `SELECT api_keys.id, api_keys.name, api_keys.role, ending, users.name AS owner, owner_id AS ownerId,
  created_at AS createdAt, used_at AS usedAt, expires_at AS expiresAt FROM api_keys JOIN users ON users.id = owner_id`;

export function insertKey(store: Store, ownerId: string, { name, role, days }: NewKey): IssuedKey {
  const key = KEY_PREFIX + newToken();
  const id = store.insert(
    'INSERT INTO api_keys (token_hash, ending, name, role, owner_id, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[hashOf(key), key.slice(-ENDING_LENGTH), name, role, ownerId, now(), days ? inDays(days) : null],
  );
  return { id, key };
}

export function findLiveKey(store: Store, key: string): StoredKey | undefined {
  return store.get(
    `${KEYS} WHERE token_hash = ? AND (expires_at IS NULL OR expires_at > ?)`,
    hashOf(key),
    now(),
  );
}

export function findKey(store: Store, id: number): StoredKey | undefined {
  return store.get(`${KEYS} WHERE api_keys.id = ?`, id);
}

export function listKeys(store: Store): StoredKey[] {
  return store.all(`${KEYS} ORDER BY api_keys.id DESC`);
}

export function markKeyUsed(store: Store, id: number): void {
  store.run('UPDATE api_keys SET used_at = ? WHERE id = ?', now(), id);
}

export function deleteKey(store: Store, id: number): void {
  store.run('DELETE FROM api_keys WHERE id = ?', id);
}
