import type { Features } from '../linear/linearModel';
import { ngramHashes } from '../linear/ngrams';
import { isByAsker, type Passage } from '../passage';
import { RELATIONS, type EncodedPost } from './inputs';
import { X } from '../x';

const OPENING_WORDS = X('ow', 4);
const NEIGHBOUR_WORDS = X('nw', 20);

/** A reply as n-grams, for a linear model beside the LSTM. The two make different mistakes. */
export function phraseFeatures(passage: Passage, posts: EncodedPost[], index: number): Features {
  const { words, features } = posts[index]!;
  const role = (at: number): number => Number(isByAsker(passage, passage[at]));
  return {
    measures: features,
    hashes: [
      ...new Set(
        ngramHashes(words, X('ng', 3), 0).concat(
          ngramHashes(words, X('ng2', 2), 1 + role(index)),
          ngramHashes(words.slice(0, OPENING_WORDS), 3, 3),
          ngramHashes(words.slice(-OPENING_WORDS), 3, 4),
          ngramHashes(posts[index + 1]?.words.slice(0, NEIGHBOUR_WORDS) ?? [], 2, 5 + role(index + 1)),
          X('an', 0) && !role(index)
            ? ngramHashes(posts[RELATIONS.askersNext(passage, index)]?.words.slice(0, X('an', 0)) ?? [], 2, 7)
            : [],
          X('pv', 0) && index > 1
            ? ngramHashes(posts[index - 1]!.words.slice(-X('pv', 0)), 1, 8 + role(index - 1))
            : [],
        ),
      ),
    ],
  };
}

const PHRASES_SHARE = 0.35;

export function blend(readerScores: number[], phraseScores: number[]): number[] {
  return readerScores.map((score, kind) => score + PHRASES_SHARE * (phraseScores[kind]! - score));
}
