import { randomUUID } from 'node:crypto';
import type { User } from '#core/api/accounts';
import type { Store } from './store';
import { now } from './tokens';

type UserRow = Omit<User, 'isDisabled'> & { isDisabled: number };

const USERS = 'SELECT id, name, email, role, isDisabled, createdAt, signedInAt FROM users';

function toUser(row: UserRow): User {
  return { ...row, isDisabled: Boolean(row.isDisabled) };
}

export function findUser(store: Store, by: 'id' | 'email', value: string): User | undefined {
  const row = store.get<UserRow>(`${USERS} WHERE ${by} = ?`, value);
  return row && toUser(row);
}

/** Admins first, then moderators, then readers, which is also the alphabet's order. */
export function listUsers(
  store: Store,
  { containing = '', offset = 0, limit = -1 },
): { users: User[]; total: number } {
  const matching = 'WHERE instr(lower(name || char(10) || email), lower(?))';
  const order = 'ORDER BY role, name COLLATE NOCASE, email LIMIT ? OFFSET ?';
  return {
    users: store.all<UserRow>(`${USERS} ${matching} ${order}`, containing, limit, offset).map(toUser),
    total: store.count(`SELECT count(*) FROM users ${matching}`, containing),
  };
}

export function countActiveAdmins(store: Store): number {
  return store.count("SELECT count(*) FROM users WHERE role = 'admin' AND NOT isDisabled");
}

export function insertUser(
  store: Store,
  user: Pick<User, 'name' | 'email' | 'role'>,
  passwordHash: string,
): User {
  const { name, email, role } = user;
  const added = { id: randomUUID(), name, email, role, createdAt: now() };
  store.transaction(() => {
    store.run(
      `INSERT INTO users (id, name, email, role, createdAt, updatedAt)
       VALUES (@id, @name, @email, @role, @createdAt, @createdAt)`,
      added,
    );
    // This is the row in which better-auth looks for a password.
    store.run(
      `INSERT INTO logins (id, userId, accountId, providerId, password, createdAt, updatedAt)
       VALUES (@id, @id, @id, 'credential', @passwordHash, @createdAt, @createdAt)`,
      { ...added, passwordHash },
    );
  });
  return { ...added, isDisabled: false, signedInAt: null };
}

export function updateUser(store: Store, user: User): void {
  store.run(
    `UPDATE users SET name = @name, email = @email, role = @role, isDisabled = @isDisabled,
       signedInAt = @signedInAt, updatedAt = @now WHERE id = @id`,
    { ...user, isDisabled: Number(user.isDisabled), now: now() },
  );
}

export function deleteUser(store: Store, id: string): void {
  store.run('DELETE FROM users WHERE id = ?', id);
}

export function readPasswordHash(store: Store, userId: string): string | undefined {
  return store.value('SELECT password FROM logins WHERE userId = ?', userId);
}

export function writePasswordHash(store: Store, userId: string, hash: string): void {
  store.run('UPDATE logins SET password = ?, updatedAt = ? WHERE userId = ?', hash, now(), userId);
}

export function countSessions(store: Store, userId: string): number {
  return store.count('SELECT count(*) FROM sessions WHERE userId = ? AND expiresAt > ?', userId, now());
}

export function endSessions(store: Store, userId: string): void {
  store.run('DELETE FROM sessions WHERE userId = ?', userId);
}

export function dropExpiredSessions(store: Store): void {
  store.run('DELETE FROM sessions WHERE expiresAt <= ?', now());
}
