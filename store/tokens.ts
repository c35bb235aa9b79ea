import { createHash, randomBytes } from 'node:crypto';

const TOKEN_BYTES = 24;
const DAY_MS = 86_400_000;

export function newToken(): string {
  return randomBytes(TOKEN_BYTES).toString('base64url');
}

/** Only a token's hash is stored, so a copy of the record lets nobody in. */
export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** A time as the account tables hold it. */
export function inDays(days: number): string {
  return new Date(Date.now() + days * DAY_MS).toISOString();
}

export function now(): string {
  return inDays(0);
}
