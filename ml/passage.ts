import type { Post, Thread } from '#core/thread';
import { range } from './numbers';
import { ownWordsOf } from './text/quoting';
import { clipped, tokenise } from './text/tokens';

export interface PassagePost {
  source: Post;
  /** Its place in `thread.posts`. */
  position: number;
  /** False for the question, and for replies that stand here only as another's context. */
  isJudged: boolean;
  /** Empty when unknown. */
  author: string;
  /** Hours since 1970, NaN when unknown. */
  hour: number;
  /** Its own words. The question's begin with the title. */
  text: string;
  tokens: string[];
  wasQuoted: boolean;
}

/** What a model reads at once: the question, then a run of replies. Most threads are one passage. */
export type Passage = PassagePost[];

/** Help threads are short, and so are those that models learn from. A long one is read in pieces of that length. */
const MOST_REPLIES = 16;
const JUDGED_REPLIES = 11;
const REPLIES_BEFORE = 2;
const REPLIES_AFTER = 3;

export function passagesOf(thread: Thread): Passage[] {
  const [question, ...replies] = inReadingOrder(thread);
  if (!question || replies.length === 0) return [];
  if (replies.length <= MOST_REPLIES) return [[question, ...replies]];
  const asContext = (post: PassagePost): PassagePost => ({ ...post, isJudged: false });
  return range(Math.ceil(replies.length / JUDGED_REPLIES)).map((piece) => {
    const start = piece * JUDGED_REPLIES;
    const end = start + JUDGED_REPLIES;
    return [
      question,
      ...replies.slice(Math.max(0, start - REPLIES_BEFORE), start).map(asContext),
      ...replies.slice(start, end),
      ...replies.slice(end, end + REPLIES_AFTER).map(asContext),
    ];
  });
}

export function isByAsker(passage: Passage, post: PassagePost | undefined): boolean {
  return haveSameAuthor(passage[0], post);
}

export function haveSameAuthor(a: PassagePost | undefined, b: PassagePost | undefined): boolean {
  return a !== undefined && a.author !== '' && a.author === b?.author;
}

/**
 * Posting order, except that the asker's response to a reply stands right after that reply. Models take
 * "that worked" to be about the post before it, so this is how a quote tells them which reply is meant.
 */
function inReadingOrder({ title, posts }: Thread): PassagePost[] {
  const ownWords = ownWordsOf(posts);
  const quoted = new Set(ownWords.map(({ addressee }) => addressee));
  const read = posts.map((source, position): PassagePost => {
    const text = position === 0 ? `${clipped(title)}\n${ownWords[0]!.text}` : ownWords[position]!.text;
    return {
      source,
      position,
      isJudged: position > 0,
      author: source.author,
      hour: Date.parse(source.createdAt ?? '') / 3_600_000,
      text,
      tokens: tokenise(text),
      wasQuoted: quoted.has(position),
    };
  });
  const placeOf = (post: PassagePost): number => {
    const { addressee } = ownWords[post.position]!;
    return addressee && isByAsker(read, post) && !isByAsker(read, read[addressee])
      ? addressee + 0.5
      : post.position;
  };
  return read.toSorted((a, b) => placeOf(a) - placeOf(b));
}
