import type { SignIn } from '#core/api/accounts';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import { moveHistoryToAccount } from '#store/people';
import { now } from '#store/tokens';
import { dropExpiredSessions, endSessions, findUser, updateUser } from '#store/users';
import type { ServiceContext } from '../context';
import { viewerOfKey } from './keys';
import { viewerOf } from './rules';
import type { Cookie, Sessions } from './sessions';

const SESSION_COOKIE = 'unburySession';

/** What a request shows to say who sent it. */
export interface Proof {
  cookieHeader?: string;
  apiKey?: string;
}

export interface Door {
  /** The role and the account are read anew for each request, so a change to them holds at once. */
  identify(proof: Proof): Promise<Viewer | undefined>;
  enter(viewer: Viewer, signIn: SignIn): Promise<Cookie[]>;
  leave(cookieHeader: string): Promise<Cookie[]>;
}

export function createDoor(context: ServiceContext): Door {
  const { store } = context;
  let opening: Promise<Sessions> | undefined;
  // better-auth is slow to load, and neither commands nor visitors need it.
  const sessions = (): Promise<Sessions> =>
    (opening ??= import('./sessions')
      .then(({ openSessions }) => openSessions(context, SESSION_COOKIE))
      .catch((error: unknown) => {
        opening = undefined;
        throw error;
      }));

  return {
    async identify({ cookieHeader, apiKey }) {
      const keyHolder = apiKey ? viewerOfKey(store, apiKey) : undefined;
      if (keyHolder ?? !cookieHeader?.includes(`${SESSION_COOKIE}=`)) return keyHolder;
      const user = findUser(store, 'id', (await (await sessions()).userIdOf(cookieHeader ?? '')) ?? '');
      return user && !user.isDisabled ? viewerOf(user) : undefined;
    },

    async enter({ visitorToken }, { email, password }) {
      const session = await (await sessions()).start({ email, password });
      const user = session && findUser(store, 'id', session.userId);
      if (!user) {
        throw new UnburyError(
          'unauthenticated',
          'The email address or the password is wrong; try again, or ask an admin for a password link.',
        );
      }
      if (user.isDisabled) {
        endSessions(store, user.id);
        throw new UnburyError('forbidden', 'This account is disabled; ask an admin to enable it.');
      }
      store.transaction(() => {
        dropExpiredSessions(store);
        updateUser(store, { ...(findUser(store, 'id', user.id) ?? user), signedInAt: now() });
        if (visitorToken) moveHistoryToAccount(store, visitorToken, user.id);
      });
      return session.cookies;
    },

    leave: async (cookieHeader) => (await sessions()).end(cookieHeader),
  };
}
