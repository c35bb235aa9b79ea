import { createHash } from 'node:crypto';
import type { Post, Quote } from '#core/thread';

/** A quote that has this many letters in a row in common with a removed post is taken to be of that post. */
const SHARED_LETTERS = 20;

export interface Takedowns {
  /** By a post's id, the digest of the text that was taken down. */
  posts: ReadonlyMap<string, string | undefined>;
  authors: ReadonlySet<string>;
}

export function isTakenDown({ id, author }: Post, { posts, authors }: Takedowns): boolean {
  return posts.has(id) || authors.has(author);
}

/** The same for two readings of one text. A post without words has none. */
export function digestOf(post: { text: string }): string | undefined {
  const letters = squeezed([post]);
  return letters ? createHash('sha256').update(letters).digest('base64url').slice(0, 16) : undefined;
}

/**
 * Empties taken-down posts and drops the quotes of them from the others.
 * Author and time stay, since a recrawl knows a post without a forum id by them.
 */
export function redact(posts: readonly Post[], takedowns: Takedowns): readonly Post[] {
  if (takedowns.posts.size + takedowns.authors.size === 0) return posts;
  const removed = posts.filter((post) => isTakenDown(post, takedowns));
  const removedText = squeezed(removed);
  const removedRuns = new Set(runsOf(removedText));
  const remainingText = squeezed(posts.filter((post) => !isTakenDown(post, takedowns)));
  // Once the forum has deleted or changed the removed text, only a quote of a post that remains is known to be harmless.
  const isTextLost = [...takedowns.posts].some(
    ([id, digest]) => !digest || !removed.some((post) => post.id === id && digestOf(post) === digest),
  );
  const mayStay = (quote: Quote): boolean => {
    if (quote.author && takedowns.authors.has(quote.author)) return false;
    const quoted = squeezed([quote]);
    if (quoted === '') return true;
    if (removedText.includes(quoted)) return false;
    if (remainingText.includes(quoted)) return true;
    // A quote may be shortened, or from before an edit.
    const isByRemoved = removed.some(({ author }) => author === quote.author);
    return !isTextLost && !isByRemoved && !runsOf(quoted).some((run) => removedRuns.has(run));
  };
  return posts.map((post) => {
    const { id, author, createdAt, quotes = [] } = post;
    if (isTakenDown(post, takedowns)) return { id, author, createdAt, text: '' };
    const kept = quotes.filter(mayStay);
    // The HTML holds the quote too. Without it the post is shown from its text.
    return kept.length === quotes.length ? post : { ...post, html: undefined, quotes: kept };
  });
}

/** Quoting changes spacing and punctuation. */
function squeezed(parts: readonly { text: string }[]): string {
  return parts.map(({ text }) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')).join(' ');
}

function runsOf(letters: string): string[] {
  return Array.from({ length: letters.length - SHARED_LETTERS + 1 }, (_, at) =>
    letters.slice(at, at + SHARED_LETTERS),
  );
}
