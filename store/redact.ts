import type { Post, Quote } from '#core/thread';

/**
 * Empties taken-down posts and drops the quotes of them from the others.
 * Author and time stay, since a recrawl knows a post without a forum id by them.
 */
export function redact(
  posts: readonly Post[],
  isTakenDown: (post: Post) => boolean,
  authors: ReadonlySet<string>,
): Post[] {
  const removed = posts.filter(isTakenDown).map(({ text }) => squeezed(text));
  const quotesRemoved = (quote: Quote): boolean => {
    if (quote.author && authors.has(quote.author)) return true;
    const quoted = removed.length > 0 && squeezed(quote.text);
    return Boolean(quoted) && removed.some((text) => text !== '' && text.includes(quoted as string));
  };
  return posts.map((post) => {
    const { id, author, createdAt, quotes } = post;
    if (isTakenDown(post)) return { id, author, createdAt, text: '' };
    if (!quotes?.some(quotesRemoved)) return post;
    // The HTML holds the quote too. Without it the post is shown from its text.
    return { ...post, html: undefined, quotes: quotes.filter((quote) => !quotesRemoved(quote)) };
  });
}

function squeezed(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}
