import { sum } from '../numbers';
import type { Values } from '../onnxSession';
import { haveSameAuthor, isByAsker, type Passage } from '../passage';
import { SIGNAL_COUNT, signalsOf } from '../signals';
import { isContentWord } from '../text/functionWords';
import { CUT, shapeOf, shortened } from '../text/tokens';
import { packLanes } from './lanes';

const QUESTION_TOKENS = 64;
const REPLY_TOKENS = 128;

/** Where else in the thread a word stands, a bit each. This is how a fix is tied to the thanks that names it. */
const MARKS = { inQuestion: 1, inPrevious: 2, echoedByAsker: 4, echoedByOther: 8, inOwnEarlier: 16 };
/** One more bit, on every token of the asker's. */
const BY_ASKER = 32;
export const MARK_COMBINATIONS = 2 * BY_ASKER;
/** The signals, then the share of a post's words with each mark. */
export const FEATURE_COUNT = SIGNAL_COUNT + Object.keys(MARKS).length;

/** The posts that a post is read beside. Each gives an index into the passage, or -1. */
export const RELATIONS = {
  askersNext: (passage: Passage, index: number) =>
    passage.findIndex((post, at) => at > index && isByAsker(passage, post)),
  authorsPrevious: (passage: Passage, index: number) =>
    passage.findLastIndex((post, at) => at < index && haveSameAuthor(post, passage[index])),
};

export interface EncodedPost {
  words: number[];
  marks: number[];
  features: number[];
  related: number[];
}

export type WordIds = ReadonlyMap<string, number>;

export function wordIdsOf(vocabulary: readonly string[]): WordIds {
  return new Map(vocabulary.map((word, id) => [word, id]));
}

export function encodePassage(passage: Passage, wordIds: WordIds): EncodedPost[] {
  // A bit for each post that a word is in. A passage has fewer than 32 posts.
  const postsWith = new Map<string, number>();
  passage.forEach(({ tokens }, index) => {
    for (const token of tokens)
      if (isContentWord(token)) postsWith.set(token, (postsWith.get(token) ?? 0) | (1 << index));
  });
  const postsBy = (index: number): number =>
    sum(passage.map((post, at) => (haveSameAuthor(post, passage[index]) ? 1 << at : 0)));
  const askers = postsBy(0);

  return passage.map((post, index) => {
    const own = postsBy(index);
    const earlier = (1 << index) - 1;
    const later = ~((2 << index) - 1);
    const author = isByAsker(passage, post) ? BY_ASKER : 0;
    const tokens =
      post.tokens.length > 0 ? shortened(post.tokens, index === 0 ? QUESTION_TOKENS : REPLY_TOKENS) : [CUT];
    const marks = tokens.map((token) => {
      const posts = postsWith.get(token) ?? 0;
      const isNew = !(posts & earlier);
      return (
        author |
        (posts & earlier & 1 ? MARKS.inQuestion : 0) |
        (index > 1 && posts & (1 << (index - 1)) ? MARKS.inPrevious : 0) |
        (isNew && posts & later & askers ? MARKS.echoedByAsker : 0) |
        (isNew && posts & later & ~askers & ~own ? MARKS.echoedByOther : 0) |
        (posts & earlier & own & ~1 ? MARKS.inOwnEarlier : 0)
      );
    });
    const shares = Object.values(MARKS).map(
      (bit) => 2 * Math.sqrt(marks.filter((mark) => mark & bit).length / (marks.length + 5)),
    );
    return {
      words: tokens.map((token) => wordIds.get(token) ?? wordIds.get(shapeOf(token))!),
      marks,
      features: [...signalsOf(passage, index), ...shares],
      related: Object.values(RELATIONS).map((relation) => relation(passage, index)),
    };
  });
}

/** The network's inputs for some passages, whose posts become its rows in order. */
export function batchInputs(passages: readonly EncodedPost[][]): Record<string, Values> {
  const posts = passages.flat();
  const lengths = posts.map(({ words }) => words.length);
  const longest = Math.max(...lengths);
  const words = new Int32Array(sum(lengths));
  const marks = new Int32Array(words.length);
  const features = new Float32Array(posts.length * FEATURE_COUNT);
  // Each post's tokens, the last repeated to fill the row.
  const spans = new Int32Array(posts.length * longest);
  let token = 0;
  posts.forEach((post, row) => {
    words.set(post.words, token);
    marks.set(post.marks, token);
    features.set(post.features, row * FEATURE_COUNT);
    for (let step = 0; step < longest; step++)
      spans[row * longest + step] = token + Math.min(step, post.words.length - 1);
    token += post.words.length;
  });
  const inputs: Record<string, Values> = {
    words: { data: words, shape: [words.length] },
    marks: { data: marks, shape: [marks.length] },
    features: { data: features, shape: [posts.length, FEATURE_COUNT] },
    spans: { data: spans, shape: [posts.length, longest] },
  };
  for (const [level, sizes] of Object.entries({
    token: lengths,
    post: passages.map(({ length }) => length),
  })) {
    const { slots, gaps, places } = packLanes(sizes);
    Object.assign(inputs, { [`${level}Slots`]: slots, [`${level}Gaps`]: gaps, [`${level}Places`]: places });
  }
  Object.keys(RELATIONS).forEach((name, relation) => {
    let end = 0;
    const rows = passages.flatMap((passage) => {
      const first = (end += passage.length) - passage.length;
      return passage.map(({ related }) => (related[relation]! < 0 ? 0 : first + related[relation]! + 1));
    });
    inputs[name] = { data: Int32Array.from(rows), shape: [rows.length] };
  });
  return inputs;
}
