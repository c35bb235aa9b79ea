import type { Passage } from '../passage';
import { CUT, shapeOf, SHAPES } from '../text/tokens';
import { GLOVE_DIMENSIONS, type Glove } from '../tools/glove';
import { wordIdsOf, type WordIds } from './inputs';

export interface Vocabulary {
  /** The shapes, then the common words, then those that only GloVe tells anything about. */
  words: string[];
  ids: WordIds;
  /** How many of the words get a vector of their own on top of GloVe's. */
  commonCount: number;
  /** [words, GloVe's dimensions] */
  glove: Float32Array;
}

/** The id of `<word>`, the first shape. */
export const ANY_WORD = 0;

const COMMON_WORDS = 3000;
/** A new forum has its own subject, so everyday words come along whether or not training saw them. */
const GLOVE_WORDS = 30_000;

export function buildVocabulary(forums: Iterable<Passage[]>, glove: Glove): Vocabulary {
  // Summed logarithms favour the words that all forums use over one forum's jargon.
  const spread = new Map<string, number>();
  for (const passages of forums) {
    const counts = new Map<string, number>();
    for (const passage of passages) {
      for (const token of new Set(passage.flatMap(({ tokens }) => tokens)))
        counts.set(token, (counts.get(token) ?? 0) + 1);
    }
    for (const [token, count] of counts) spread.set(token, (spread.get(token) ?? 0) + Math.log(count + 0.5));
  }
  const seen = [...spread]
    .filter(([token, score]) => score > 1 && (shapeOf(token) === '<word>' || token.startsWith('.')))
    .sort((a, b) => b[1] - a[1])
    .map(([token]) => token);
  const vectorOf = (word: string): Float32Array | undefined => glove.vectorOf(word.replace(/'s$|'/, ''));
  const common = new Set([...SHAPES, CUT, ...seen.slice(0, COMMON_WORDS)]);
  const everyday = glove.words.slice(0, GLOVE_WORDS).filter((word) => /^[a-z]+$/.test(word));
  const words = [...new Set([...common, ...seen.filter(vectorOf), ...everyday])];
  const vectors = new Float32Array(words.length * GLOVE_DIMENSIONS);
  words.forEach((word, id) => vectors.set(vectorOf(word) ?? [], id * GLOVE_DIMENSIONS));
  return { words, ids: wordIdsOf(words), commonCount: common.size, glove: vectors };
}
