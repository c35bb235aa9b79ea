import { createHash } from 'node:crypto';
import type { Post } from './thread';

const MADE_PREFIX = 'made-';

/** An id for a post whose forum shows none. The store matches such a post again after an edit. */
export function madePostId({ author, createdAt, text }: Pick<Post, 'author' | 'createdAt' | 'text'>): string {
  const digest = createHash('sha256')
    .update(JSON.stringify([author, createdAt, text]))
    .digest('hex');
  return MADE_PREFIX + digest.slice(0, 16);
}

export function isMadePostId(id: string): boolean {
  return id.startsWith(MADE_PREFIX);
}
