import type { Post } from '#core/thread';
import { clipped } from './tokens';

export interface OwnWords {
  text: string;
  /** The position in the thread of the post that this one quotes or replies to. */
  addressee?: number;
}

const QUOTE_MARK = /^\s*>+ /;
const ATTRIBUTION = /^.{1,120}\b(?:wrote|said|writes):\s*/;
/** Shorter lines, such as greetings, repeat by chance. */
const LEAST_QUOTED_CHARACTERS = 30;
const SENTENCE_END = /(?<=[.?!])\s+|\n/;

/** Each post without the quotes left in its text, and whom it answers. A quoted fix is not the quoter's fix. */
export function ownWordsOf(posts: readonly Post[]): OwnWords[] {
  const firstWrittenAt = new Map<string, number>();
  const latestByAuthor = new Map<string | undefined, number>();
  const positionById = new Map<string | undefined, number>();
  const sourceOf = (text: string): number | undefined => firstWrittenAt.get(openingOf(text));

  return posts.map((post, position) => {
    const quote = post.quotes?.at(-1);
    let addressee =
      positionById.get(post.replyTo) ?? (quote && (sourceOf(quote.text) ?? latestByAuthor.get(quote.author)));
    const ownLines: string[] = [];
    for (const line of clipped(post.text).split('\n')) {
      const bare = line.replace(QUOTE_MARK, '').replace(ATTRIBUTION, '');
      const source = sourceOf(bare);
      // A repeated line of code is usually being corrected or discussed, and stays.
      const isQuoted = source !== undefined && (bare !== line || !/[;{}=]/.test(line));
      if (isQuoted) addressee ??= source;
      else if (bare.trim()) ownLines.push(line);
    }
    const text = ownLines.join('\n');
    for (const sentence of [...ownLines, ...text.split(SENTENCE_END)]) {
      const opening = openingOf(sentence);
      if (opening.length >= LEAST_QUOTED_CHARACTERS && !firstWrittenAt.has(opening))
        firstWrittenAt.set(opening, position);
    }
    if (post.author) latestByAuthor.set(post.author, position);
    positionById.set(post.id, position);
    return { text, addressee };
  });
}

function openingOf(text: string): string {
  return text.trim().slice(0, 100);
}
