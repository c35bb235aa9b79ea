import { createHash } from 'node:crypto';

/** Short, since cursors and listings carry many. */
export function digestOf(parts: unknown): string {
  return createHash('sha1').update(JSON.stringify(parts)).digest('base64url').slice(0, 12);
}
