import { UnburyError } from './errors';

export const ACCOUNT_ROLES = ['reader', 'moderator', 'admin'] as const;
export type AccountRole = (typeof ACCOUNT_ROLES)[number];
export type Role = 'visitor' | AccountRole;

/** Who is asking. Every read and write takes one. */
export interface Viewer {
  role: Role;
  account?: { id: string; name: string };
  /** The random token in a browser that has voted or chosen without signing in. */
  visitorToken?: string;
  /** The network address, for rate limits only. It is never stored. */
  address?: string;
}

export const VISITOR: Viewer = { role: 'visitor' };

/** Whoever runs a command can read the data folder anyway. */
export const OPERATOR: Viewer = { role: 'admin' };

const RANK: Record<Role, number> = { visitor: 0, reader: 1, moderator: 2, admin: 3 };

export function hasRole(viewer: Viewer, role: Role): boolean {
  return RANK[viewer.role] >= RANK[role];
}

export function requireRole(viewer: Viewer, role: Role): void {
  if (hasRole(viewer, role)) return;
  if (viewer.role === 'visitor')
    throw new UnburyError('unauthenticated', 'This needs an account; sign in first.');
  throw new UnburyError('forbidden', `This needs the ${role} role; ask an admin for it.`);
}
