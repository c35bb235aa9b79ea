import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { betterAuth } from 'better-auth';
import { isAPIError } from 'better-auth/api';
import { parseSetCookieHeader, toCookieOptions } from 'better-auth/cookies';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH, type SignIn } from '#core/api/accounts';
import { newToken } from '#store/tokens';
import type { ServiceContext } from '../context';

const SESSION_SECONDS = 30 * 86_400;
const SECRET_FILE = 'session.secret';

export type Cookie = { name: string; value: string } & ReturnType<typeof toCookieOptions>;

export interface Sessions {
  /** Nothing if the email address or the password is wrong. */
  start(signIn: SignIn): Promise<{ userId: string; cookies: Cookie[] } | undefined>;
  userIdOf(cookieHeader: string): Promise<string | undefined>;
  /** Returns the cookies that clear the browser's. */
  end(cookieHeader: string): Promise<Cookie[]>;
}

/**
 * better-auth, called from our own routes: none of its endpoints is served. These three calls open no
 * transaction, which matters because they are asynchronous and share the store's connection.
 */
export function openSessions({ settings, store, log }: ServiceContext, cookieName: string): Sessions {
  const { api } = betterAuth({
    database: store.db,
    secrets: [{ version: 1, value: readSecret(store.folder) }],
    // The scheme decides whether the cookie is marked Secure.
    baseURL: settings.publicUrl ?? 'http://localhost',
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: MIN_PASSWORD_LENGTH,
      maxPasswordLength: MAX_PASSWORD_LENGTH,
    },
    user: { modelName: 'users' },
    account: { modelName: 'logins' },
    verification: { modelName: 'verifications' },
    // A page cannot set a cookie, so a session is never prolonged.
    session: { modelName: 'sessions', expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: { cookies: { session_token: { name: cookieName } }, ipAddress: { disableIpTracking: true } },
    telemetry: { enabled: false },
    logger: {
      level: 'error',
      log: (_level, cause) => log.error({ cause }, 'A session could not be handled'),
    },
  });

  return {
    async start(body) {
      try {
        const { response, headers } = await api.signInEmail({ body, returnHeaders: true });
        return { userId: response.user.id, cookies: cookiesIn(headers) };
      } catch (error) {
        if (isAPIError(error) && error.body?.code === 'INVALID_EMAIL_OR_PASSWORD') return undefined;
        throw error;
      }
    },
    userIdOf: async (cookie) => (await api.getSession({ headers: { cookie } }))?.user.id,
    end: async (cookie) =>
      cookiesIn((await api.signOut({ headers: { cookie }, returnHeaders: true })).headers),
  };
}

function cookiesIn(headers: Headers): Cookie[] {
  return [...parseSetCookieHeader(headers.get('set-cookie') ?? '')].map(([name, attributes]) => ({
    name,
    value: attributes.value,
    ...toCookieOptions(attributes),
  }));
}

/** It signs the session cookies. It stands apart from the database, so that a backup opens nobody's session. */
function readSecret(folder: string): string {
  const file = join(folder, SECRET_FILE);
  if (!existsSync(file)) {
    // A crash halfway must not leave an empty secret.
    writeFileSync(`${file}.new`, newToken() + newToken(), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, 'utf8');
}
