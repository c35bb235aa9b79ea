import type { LinkKind, NewAccount, SignIn, User } from '#core/api/accounts';
import { UnburyError } from '#core/errors';
import { requireRole, type AccountRole, type Viewer } from '#core/viewer';
import { deleteLinks, findLink } from '#store/accountLinks';
import { recordAction } from '#store/audit';
import { readSiteSetting } from '#store/siteSettings';
import { countActiveAdmins, countSessions, endSessions, findUser, updateUser } from '#store/users';
import type { ServiceContext } from '../context';
import { createRateLimit } from '../rateLimit';
import { createDoor, type Door } from './door';
import {
  addUser,
  eraseUser,
  hashPassword,
  isPasswordOf,
  issueLink,
  replacePassword,
  requireFreeEmail,
  viewerOf,
} from './rules';
import type { Cookie } from './sessions';

export type { Cookie };

/** What people do to their own accounts. A method that returns cookies has signed the browser in or out. */
export interface AccountsService {
  identify: Door['identify'];
  needsSetUp(): boolean;
  /** A new one-time link that makes the first admin, while there is none. Earlier ones stop working. */
  setUpLink(siteAddress: string): string | undefined;
  /** What a link is for, or nothing if it has been used or has expired. */
  describeLink(token: string): { kind: LinkKind; role: AccountRole | null; user?: User } | undefined;
  signIn(viewer: Viewer, signIn: SignIn): Promise<Cookie[]>;
  signOut(viewer: Viewer, cookieHeader: string, options?: { everywhere?: boolean }): Promise<Cookie[]>;
  /** With the token of a set-up link or an invitation, or with none while sign-up is open. */
  signUp(viewer: Viewer, account: NewAccount & { token?: string }): Promise<Cookie[]>;
  resetPassword(viewer: Viewer, reset: { token: string; password: string }): Promise<Cookie[]>;
  own(viewer: Viewer): User & { sessions: number };
  update(viewer: Viewer, changes: { password: string; name?: string; email?: string }): Promise<User>;
  changePassword(viewer: Viewer, change: { password: string; newPassword: string }): Promise<Cookie[]>;
  remove(viewer: Viewer, password: string): Promise<void>;
}

export function createAccountsService(context: ServiceContext): AccountsService {
  const { store, settings } = context;
  const door = createDoor(context);
  const attempts = (most: number): ReturnType<typeof createRateLimit> =>
    createRateLimit({ what: 'attempts', most, perSeconds: 300 });
  // One address alone cannot use up an account's attempts and so lock its owner out.
  const limits = {
    pair: attempts(10),
    address: attempts(30),
    account: attempts(50),
    confirmation: attempts(10),
  };
  const limitOpenSignUps = createRateLimit({ what: 'sign-ups', most: 10, perSeconds: 3600 });
  const limitAddress = ({ address }: Viewer): Promise<void> => limits.address({ role: 'visitor', address });

  function ownUser(viewer: Viewer): User {
    requireRole(viewer, 'reader');
    const user = findUser(store, 'id', viewer.account?.id ?? '');
    if (!user) throw new UnburyError('not-found', 'An API key has no account of its own; sign in instead.');
    return user;
  }

  /** A browser that was left signed in is not enough to take an account over. */
  async function confirm(viewer: Viewer, password: string): Promise<void> {
    const { id } = ownUser(viewer);
    await limits.confirmation(id);
    if (!(await isPasswordOf(store, id, password)))
      throw new UnburyError('invalid', 'That is not your current password; type it again.');
  }

  function roleOnSignUp(token: string | undefined): AccountRole {
    if (token === undefined) {
      if (readSiteSetting(store, 'openSignUp')) return 'reader';
      throw new UnburyError('forbidden', 'Sign-up is closed on this site; ask an admin for an invitation.');
    }
    return findLink(store, token)?.role ?? refuseLink();
  }

  function userToReset(token: string): User {
    return findUser(store, 'id', findLink(store, token)?.userId ?? '') ?? refuseLink();
  }

  return {
    identify: (proof) => door.identify(proof),
    needsSetUp: () => countActiveAdmins(store) === 0,

    setUpLink: (siteAddress) =>
      store.transaction(() => {
        deleteLinks(store, 'kind', 'set-up');
        if (countActiveAdmins(store) > 0) return undefined;
        return issueLink(store, settings.publicUrl ?? siteAddress, { kind: 'set-up', role: 'admin' }).url;
      }),

    describeLink(token) {
      const link = findLink(store, token);
      return link && { kind: link.kind, role: link.role, user: findUser(store, 'id', link.userId ?? '') };
    },

    async signIn(viewer, signIn) {
      await limitAddress(viewer);
      await limits.pair(`${viewer.address} ${signIn.email}`);
      await limits.account(signIn.email);
      return door.enter(viewer, signIn);
    },

    signOut(viewer, cookieHeader, { everywhere } = {}) {
      if (everywhere) endSessions(store, ownUser(viewer).id);
      return door.leave(cookieHeader);
    },

    async signUp(viewer, { token, ...account }) {
      await limitAddress(viewer);
      roleOnSignUp(token);
      if (token === undefined) await limitOpenSignUps({ role: 'visitor', address: viewer.address });
      const passwordHash = await hashPassword(account.password);
      store.transaction(() => {
        // Another request may have used the link while the password was being hashed.
        const role = roleOnSignUp(token);
        const link = token && findLink(store, token);
        if (link) deleteLinks(store, 'id', link.id);
        const user = addUser(store, { ...account, role }, passwordHash);
        recordAction(store, viewerOf(user), {
          action: 'account.join',
          summary: `joined with the ${role} role`,
        });
      });
      return door.enter(viewer, account);
    },

    async resetPassword(viewer, { token, password }) {
      await limitAddress(viewer);
      userToReset(token);
      const passwordHash = await hashPassword(password);
      const { email } = store.transaction(() => {
        const user = userToReset(token);
        replacePassword(store, user.id, passwordHash);
        recordAction(store, viewerOf(user), {
          action: 'account.password',
          summary: 'chose a new password by link',
        });
        return user;
      });
      return door.enter(viewer, { email, password });
    },

    own(viewer) {
      const user = ownUser(viewer);
      return { ...user, sessions: countSessions(store, user.id) };
    },

    async update(viewer, changes) {
      await confirm(viewer, changes.password);
      return store.transaction(() => {
        const user = ownUser(viewer);
        const { name = user.name, email = user.email } = changes;
        if (email !== user.email) requireFreeEmail(store, email);
        if (name !== user.name)
          recordAction(store, viewer, { action: 'account.rename', summary: `took the name ${name}` });
        updateUser(store, { ...user, name, email });
        return { ...user, name, email };
      });
    },

    async changePassword(viewer, { password, newPassword }) {
      await confirm(viewer, password);
      const passwordHash = await hashPassword(newPassword);
      const { id, email } = ownUser(viewer);
      store.transaction(() => replacePassword(store, id, passwordHash));
      return door.enter(viewer, { email, password: newPassword });
    },

    async remove(viewer, password) {
      await confirm(viewer, password);
      store.transaction(() => {
        eraseUser(store, ownUser(viewer));
        recordAction(store, viewer, { action: 'account.delete', summary: 'deleted their own account' });
      });
    },
  };
}

function refuseLink(): never {
  throw new UnburyError('invalid', 'This link has been used or has expired; ask an admin for a new one.');
}
