import { randomBytes } from 'node:crypto';
import { cookies, headers } from 'next/headers';
import { cache } from 'react';
import type { Viewer } from '#core/viewer';
import { ADDRESS_HEADER, currentExchange } from './host';

export const VISITOR_COOKIE = 'visitorToken';
const TOKEN_BYTES = 24;
const TOKEN_PATTERN = /^[\w-]{32}$/;
const YEAR_SECONDS = 365 * 24 * 3600;

/** Who sent the request in hand. Every page and route learns it here. */
export const currentViewer = cache(async (): Promise<Viewer> => {
  const token = (await cookies()).get(VISITOR_COOKIE)?.value ?? '';
  return {
    role: 'visitor',
    visitorToken: TOKEN_PATTERN.test(token) ? token : undefined,
    address: (await headers()).get(ADDRESS_HEADER) ?? undefined,
  };
});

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
