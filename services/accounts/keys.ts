import type { ApiKey, IssuedKey, NewKey } from '#core/api/accounts';
import { UnburyError } from '#core/errors';
import { hasRole, requireRole, type Viewer } from '#core/viewer';
import { deleteKey, findKey, findLiveKey, insertKey, listKeys, markKeyUsed } from '#store/apiKeys';
import { recordAction } from '#store/audit';
import { erasePerson } from '#store/people';
import type { Store } from '#store/store';
import { findUser } from '#store/users';
import type { ServiceContext } from '../context';

const IDENTITY_PREFIX = 'key-';
/** A busy key does not cost a write for every request. */
const USE_PRECISION_MS = 60_000;

export interface KeysService {
  list(viewer: Viewer): ApiKey[];
  /** The key belongs to the admin who issues it. The command line has no account, so it names an owner. */
  issue(viewer: Viewer, key: NewKey, ownerId?: string): IssuedKey;
  revoke(viewer: Viewer, keyId: number): void;
}

export function createKeysService({ store }: ServiceContext): KeysService {
  return {
    list(viewer) {
      requireRole(viewer, 'admin');
      return listKeys(store).map(({ ownerId, ...key }) => key);
    },

    issue(viewer, key, ownerId = personBehind(store, viewer)) {
      requireRole(viewer, 'admin');
      return store.transaction(() => {
        const owner = findUser(store, 'id', ownerId ?? '');
        if (!owner || owner.isDisabled || !hasRole(owner, key.role)) {
          throw new UnburyError(
            'invalid',
            `This key needs an enabled account with the ${key.role} role to own it; name one, or choose a lower role.`,
          );
        }
        recordAction(store, viewer, {
          action: 'key.issue',
          summary: `issued the ${key.role} key “${key.name}”`,
        });
        return insertKey(store, owner.id, key);
      });
    },

    revoke(viewer, keyId) {
      requireRole(viewer, 'admin');
      store.transaction(() => {
        const key = findKey(store, keyId);
        if (!key)
          throw new UnburyError('not-found', 'There is no such key; it may have been revoked already.');
        deleteKey(store, keyId);
        erasePerson(store, { account: keyIdentity(key) });
        recordAction(store, viewer, { action: 'key.revoke', summary: `revoked the key “${key.name}”` });
      });
    },
  };
}

/** A key acts under its own name, so that it reaches neither its owner's account nor their history. */
export function keyIdentity({ id, name }: ApiKey): NonNullable<Viewer['account']> {
  return { id: IDENTITY_PREFIX + id, name: `${name} (API key)` };
}

/** The id of the account that answers for a viewer: their own, or that of the key's owner. */
export function personBehind(store: Store, { account }: Viewer): string | undefined {
  if (!account?.id.startsWith(IDENTITY_PREFIX)) return account?.id;
  return findKey(store, Number(account.id.slice(IDENTITY_PREFIX.length)))?.ownerId;
}

/** A key can never do more than its owner can at this moment. */
export function viewerOfKey(store: Store, secret: string): Viewer | undefined {
  const key = findLiveKey(store, secret);
  const owner = key && findUser(store, 'id', key.ownerId);
  if (!owner || owner.isDisabled) return undefined;
  if (!key.usedAt || Date.now() - Date.parse(key.usedAt) > USE_PRECISION_MS) markKeyUsed(store, key.id);
  return { role: hasRole(owner, key.role) ? key.role : owner.role, account: keyIdentity(key) };
}
