import type { IssuedLink, LinkKind, User } from '#core/api/accounts';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import { deleteLinks, insertLink } from '#store/accountLinks';
import { listKeys } from '#store/apiKeys';
import { erasePerson } from '#store/people';
import type { Store } from '#store/store';
import { inDays } from '#store/tokens';
import {
  countActiveAdmins,
  deleteUser,
  endSessions,
  findUser,
  insertUser,
  readPasswordHash,
  writePasswordHash,
} from '#store/users';
import { keyIdentity } from './keys';

const LINK_DAYS: Record<LinkKind, number> = { 'set-up': 7, invitation: 7, 'reset-password': 1 };

export function viewerOf({ id, name, role }: User): Viewer {
  return { role, account: { id, name } };
}

export async function hashPassword(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
}

export async function isPasswordOf(store: Store, userId: string, password: string): Promise<boolean> {
  const { verifyPassword } = await import('better-auth/crypto');
  const hash = readPasswordHash(store, userId);
  return hash !== undefined && verifyPassword({ hash, password });
}

export function requireFreeEmail(store: Store, email: string): void {
  if (findUser(store, 'email', email))
    throw new UnburyError(
      'conflict',
      `${email} has an account already; sign in with it, or give another address.`,
    );
}

export function addUser(
  store: Store,
  user: Pick<User, 'name' | 'email' | 'role'>,
  passwordHash: string,
): User {
  requireFreeEmail(store, user.email);
  if (user.role === 'admin') deleteLinks(store, 'kind', 'set-up');
  return insertUser(store, user, passwordHash);
}

/** Whoever knew the old password, or held a link to reset it, is shut out. */
export function replacePassword(store: Store, userId: string, passwordHash: string): void {
  writePasswordHash(store, userId, passwordHash);
  endSessions(store, userId);
  deleteLinks(store, 'user_id', userId);
}

/** Call it before an account is demoted, disabled or deleted. The links that it issued would let it back in. */
export function withdrawAdmin(store: Store, user: User): void {
  if (user.role === 'admin' && !user.isDisabled && countActiveAdmins(store) === 1)
    throw new UnburyError('conflict', `${user.name} is the only admin; make someone else an admin first.`);
  deleteLinks(store, 'issuer_id', user.id);
}

export function eraseUser(store: Store, user: User): void {
  withdrawAdmin(store, user);
  const keys = listKeys(store).filter(({ ownerId }) => ownerId === user.id);
  for (const account of [user, ...keys.map(keyIdentity)]) erasePerson(store, { account });
  deleteUser(store, user.id);
}

export function issueLink(
  store: Store,
  siteAddress: string,
  link: Omit<Parameters<typeof insertLink>[1], 'expiresAt'>,
): IssuedLink {
  const expiresAt = inDays(LINK_DAYS[link.kind]);
  const token = insertLink(store, { ...link, expiresAt });
  return { url: new URL(`/${link.kind}?token=${token}`, siteAddress).href, expiresAt };
}
