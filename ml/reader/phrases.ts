import { linearScores, type Features, type LinearModel } from '../linear/linearModel';
import { ngramHashes } from '../linear/ngrams';
import { isByAsker, type Passage } from '../passage';
import { RELATIONS, type EncodedPost } from './inputs';

const EDGE_WORDS = 4;
const PREVIOUS_WORDS = 10;
const NEXT_WORDS = 20;
const RESPONSE_WORDS = 40;
const PHRASES_SHARE = 0.35;

/** A reply as n-grams, for a linear model beside the LSTM. The two make different mistakes. */
export function phraseFeatures(passage: Passage, posts: EncodedPost[], index: number): Features {
  const { words, features } = posts[index]!;
  const wordsAt = (at: number): number[] => (at > 0 && posts[at]?.words) || [];
  // The same words mean one thing from the asker and another from a helper.
  const role = (at: number): number => Number(isByAsker(passage, passage[at]));
  const response = role(index) ? [] : wordsAt(RELATIONS.askersNext(passage, index));
  const hashes = ngramHashes([
    [words, 3, 0],
    [words, 2, 1 + role(index)],
    [words.slice(0, EDGE_WORDS), 3, 3],
    [words.slice(-EDGE_WORDS), 3, 4],
    [wordsAt(index + 1).slice(0, NEXT_WORDS), 2, 5 + role(index + 1)],
    [response.slice(0, RESPONSE_WORDS), 2, 7],
    [wordsAt(index - 1).slice(-PREVIOUS_WORDS), 1, 8 + role(index - 1)],
  ]);
  return { measures: features, hashes };
}

/** The LSTM's logits for each post of a passage, blended with the phrase model's. */
export function withPhrases(
  logits: number[][],
  phrases: LinearModel,
  passage: Passage,
  posts: EncodedPost[],
): number[][] {
  return logits.map((read, index) => {
    if (!passage[index]!.isJudged) return read;
    const counted = linearScores(phrases, phraseFeatures(passage, posts, index));
    return read.map((logit, kind) => logit + PHRASES_SHARE * (counted[kind]! - logit));
  });
}
