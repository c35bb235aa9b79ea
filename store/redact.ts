import type { Post, Quote } from '#core/thread';

export interface Takedowns {
  postIds: ReadonlySet<string>;
  authors: ReadonlySet<string>;
}

export function isTakenDown({ id, author }: Post, { postIds, authors }: Takedowns): boolean {
  return postIds.has(id) || authors.has(author);
}

/**
 * Empties taken-down posts and drops the quotes of them from the others.
 * Author and time stay, since a recrawl knows a post without a forum id by them.
 */
export function redact(posts: readonly Post[], takedowns: Takedowns): readonly Post[] {
  if (takedowns.postIds.size + takedowns.authors.size === 0) return posts;
  const removed = posts.filter((post) => isTakenDown(post, takedowns));
  const removedText = squeezed(removed);
  // With the removed text no longer at hand, only a quote of a post that remains is known to be harmless.
  const isTextLost = [...takedowns.postIds].some(
    (id) => !removed.some((post) => post.id === id && post.text),
  );
  const remainingText = isTextLost ? squeezed(posts.filter((post) => !isTakenDown(post, takedowns))) : '';
  const mayStay = (quote: Quote): boolean => {
    if (quote.author && takedowns.authors.has(quote.author)) return false;
    const quoted = squeezed([quote]);
    return (
      quoted === '' || (!removedText.includes(quoted) && (!isTextLost || remainingText.includes(quoted)))
    );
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
