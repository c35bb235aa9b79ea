import { randomUUID } from 'node:crypto';
import type { BrowserContext } from 'playwright-core';
import { expect } from 'vitest';
import { readSettings } from '#core/settings';
import { OPERATOR, type AccountRole } from '#core/viewer';
import { createKeysService } from '#services/accounts/keys';
import { createUsersService } from '#services/accounts/users';
import { openInstallation } from '#services/installation';
import type { TestSite } from './site';

export const PASSWORD = 'a password for tests';

/** A new account in a site's data folder, with an API key of the same role. Pass `headers` to act by the key. */
export async function addAccount({ data }: { data: string }, role: AccountRole, name = `Test ${role}`) {
  const installation = await openInstallation(readSettings({ data }, {}));
  try {
    const email = `${role}-${randomUUID().slice(0, 8)}@example.org`;
    const user = await createUsersService(installation).add(OPERATOR, {
      name,
      email,
      role,
      password: PASSWORD,
    });
    const { key } = createKeysService(installation).issue(OPERATOR, { name, role }, user.id);
    return { ...user, password: PASSWORD, key, headers: { authorization: `Bearer ${key}` } };
  } finally {
    await installation.close();
  }
}

/** The headers of a new session. One address may sign in 30 times in five minutes. */
export async function signIn(site: TestSite, { email, password }: { email: string; password: string }) {
  const response = await site.send('POST', '/api/v1/session', { email, password });
  expect(response.status, await response.text()).toBe(204);
  return { cookie: response.headers.getSetCookie()[0]!.split(';')[0]! };
}

/** Signs a browser in as a new account of the role. */
export async function signInAs(site: TestSite, context: BrowserContext, role: AccountRole, name?: string) {
  const account = await addAccount(site, role, name);
  const { cookie } = await signIn(site, account);
  const [cookieName, value] = cookie.split('=');
  await context.addCookies([{ name: cookieName!, value: value!, url: site.origin }]);
  return account;
}
