import { randomBytes } from 'node:crypto';
import { cookies, headers } from 'next/headers';
import { cache } from 'react';
import { UnburyError } from '#core/errors';
import { VISITOR, type Viewer } from '#core/viewer';
import type { Cookie } from '#services/accounts/index';
import { ADDRESS_HEADER, currentExchange, siteHost } from './host';

export const VISITOR_COOKIE = 'visitorToken';
const TOKEN_BYTES = 24;
const TOKEN_PATTERN = /^[\w-]{32}$/;
const YEAR_SECONDS = 365 * 24 * 3600;

/** Who sent the request in hand. Every page and route learns it here. */
export const currentViewer = cache(async (): Promise<Viewer> => {
  const token = (await cookies()).get(VISITOR_COOKIE)?.value ?? '';
  const sent = await headers();
  const known = await siteHost().services.accounts.identify({
    cookieHeader: sent.get('cookie') ?? undefined,
    apiKey: apiKeyIn(sent),
  });
  return {
    ...(known ?? VISITOR),
    visitorToken: TOKEN_PATTERN.test(token) ? token : undefined,
    address: sent.get(ADDRESS_HEADER) ?? undefined,
  };
});

function apiKeyIn(sent: Headers): string | undefined {
  return /^Bearer +(.+)/i.exec(sent.get('authorization') ?? '')?.[1];
}

/** A script with a revoked key should hear of it, not be served as a visitor. */
export function refuseUnknownKey(viewer: Viewer, request: Request): void {
  if (!viewer.account && apiKeyIn(request.headers))
    throw new UnburyError('unauthenticated', 'This API key is not valid; ask an admin for a new one.');
}

/** Signs the browser in or out. Its history has moved into the account, so its visitor's token goes. */
export async function setSessionCookies(session: readonly Cookie[]): Promise<void> {
  const jar = await cookies();
  for (const cookie of session) jar.set(cookie);
  if (session.some(({ value }) => value) && jar.has(VISITOR_COOKIE)) jar.delete(VISITOR_COOKIE);
}

/** Runs a write that is kept for a person. A new visitor gets a token, and the cookie only if the write succeeds. */
export async function asRemembered<Result>(
  viewer: Viewer,
  write: (viewer: Viewer) => Result | Promise<Result>,
): Promise<Result> {
  if (viewer.account ?? viewer.visitorToken) return write(viewer);
  const visitorToken = randomBytes(TOKEN_BYTES).toString('base64url');
  const result = await write({ ...viewer, visitorToken });
  (await cookies()).set(VISITOR_COOKIE, visitorToken, {
    httpOnly: true,
    sameSite: 'lax',
    secure: currentExchange().origin.startsWith('https:'),
    maxAge: YEAR_SECONDS,
  });
  return result;
}
