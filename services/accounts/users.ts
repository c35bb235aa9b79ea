import type {
  Invitation,
  IssuedLink,
  NewAccount,
  NewInvitation,
  User,
  UserChanges,
} from '#core/api/accounts';
import { UnburyError } from '#core/errors';
import { requireRole, type AccountRole, type Viewer } from '#core/viewer';
import { deleteLinks, listInvitations } from '#store/accountLinks';
import { recordAction } from '#store/audit';
import { endSessions, findUser, listUsers, updateUser } from '#store/users';
import type { ServiceContext } from '../context';
import { personBehind } from './keys';
import { addUser, eraseUser, hashPassword, issueLink, replacePassword, withdrawAdmin } from './rules';

const USERS_PER_PAGE = 50;

/** What admins do to other people's accounts. An account is named by its id or its email address. */
export interface UsersService {
  /** Without a page, all of them. */
  list(
    viewer: Viewer,
    filter?: { q?: string; page?: number },
  ): { users: User[]; total: number; pageCount: number };
  read(viewer: Viewer, who: string): User;
  add(viewer: Viewer, account: NewAccount & { role: AccountRole }): Promise<User>;
  change(viewer: Viewer, who: string, changes: UserChanges): User;
  remove(viewer: Viewer, who: string): void;
  setPassword(viewer: Viewer, who: string, password: string): Promise<void>;
  resetLink(viewer: Viewer, who: string, siteAddress: string): IssuedLink;
  invite(viewer: Viewer, invitation: NewInvitation, siteAddress: string): IssuedLink;
  invitations(viewer: Viewer): Invitation[];
  withdrawInvitation(viewer: Viewer, invitationId: number): void;
}

export function createUsersService({ store }: ServiceContext): UsersService {
  function read(viewer: Viewer, who: string): User {
    requireRole(viewer, 'admin');
    const user = findUser(store, 'id', who) ?? findUser(store, 'email', who.toLowerCase());
    if (!user) throw new UnburyError('not-found', `There is no account ${who}; check the list of accounts.`);
    return user;
  }

  function record(viewer: Viewer, action: string, summary: string): void {
    recordAction(store, viewer, { action: `account.${action}`, summary });
  }

  return {
    read,

    list(viewer, { q, page } = {}) {
      requireRole(viewer, 'admin');
      const range = page ? { offset: (page - 1) * USERS_PER_PAGE, limit: USERS_PER_PAGE } : {};
      const found = listUsers(store, { containing: q, ...range });
      return { ...found, pageCount: Math.ceil(found.total / USERS_PER_PAGE) };
    },

    async add(viewer, account) {
      requireRole(viewer, 'admin');
      const passwordHash = await hashPassword(account.password);
      return store.transaction(() => {
        record(viewer, 'add', `added the ${account.role} ${account.name}`);
        return addUser(store, account, passwordHash);
      });
    },

    change: (viewer, who, changes) =>
      store.transaction(() => {
        const user = read(viewer, who);
        const { role = user.role, isDisabled = user.isDisabled } = changes;
        if (role !== 'admin' || isDisabled) withdrawAdmin(store, user);
        else deleteLinks(store, 'kind', 'set-up');
        // A link that was handed out for a lesser account must not open this one.
        if (role !== user.role || isDisabled) deleteLinks(store, 'user_id', user.id);
        if (isDisabled) endSessions(store, user.id);
        updateUser(store, { ...user, role, isDisabled });
        if (role !== user.role) record(viewer, 'role', `gave ${user.name} the ${role} role`);
        const verb = isDisabled ? 'disable' : 'enable';
        if (isDisabled !== user.isDisabled) record(viewer, verb, `${verb}d the account of ${user.name}`);
        return { ...user, role, isDisabled };
      }),

    remove: (viewer, who) =>
      store.transaction(() => {
        const user = read(viewer, who);
        eraseUser(store, user);
        record(viewer, 'delete', `deleted the account of ${user.name}`);
      }),

    async setPassword(viewer, who, password) {
      const user = read(viewer, who);
      const passwordHash = await hashPassword(password);
      store.transaction(() => {
        replacePassword(store, user.id, passwordHash);
        record(viewer, 'password', `reset the password of ${user.name}`);
      });
    },

    resetLink: (viewer, who, siteAddress) =>
      store.transaction(() => {
        const { id: userId, name, isDisabled } = read(viewer, who);
        if (isDisabled)
          throw new UnburyError('conflict', `The account of ${name} is disabled; enable it first.`);
        deleteLinks(store, 'user_id', userId);
        record(viewer, 'password', `made a password link for ${name}`);
        return issueLink(store, siteAddress, {
          kind: 'reset-password',
          userId,
          issuerId: personBehind(store, viewer),
        });
      }),

    invite(viewer, { role, note }, siteAddress) {
      requireRole(viewer, 'admin');
      return store.transaction(() => {
        record(viewer, 'invite', `invited a new ${role}`);
        return issueLink(store, siteAddress, {
          kind: 'invitation',
          role,
          note,
          issuerId: personBehind(store, viewer),
        });
      });
    },

    invitations(viewer) {
      requireRole(viewer, 'admin');
      return listInvitations(store);
    },

    withdrawInvitation(viewer, invitationId) {
      requireRole(viewer, 'admin');
      store.transaction(() => {
        const invitation = listInvitations(store).find(({ id }) => id === invitationId);
        if (!invitation)
          throw new UnburyError('not-found', 'That invitation was used or has expired; reload the list.');
        deleteLinks(store, 'id', invitationId);
        record(viewer, 'uninvite', `withdrew the invitation of a new ${invitation.role}`);
      });
    },
  };
}
