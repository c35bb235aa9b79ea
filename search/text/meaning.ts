import { addTo, DIMENSIONS, normalise, wordVectors } from '#ml/wordVectors/index';
import type { Word } from './tokens';

/** The direction of a text among the word vectors: a weighted sum of its distinct words, of unit length or zero. */
export function meaningOf(words: Iterable<Word>, weightOf: (word: Word) => number = rarityOf): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  const seen = new Set<string>();
  for (const word of words) {
    if (word.isStopWord || seen.has(word.term)) continue;
    seen.add(word.term);
    const vector = wordVectors().vectorOf(word.spelling);
    if (vector) addTo(sum, vector, weightOf(word));
  }
  return normalise(sum);
}

const HALF_WEIGHT_RANK = 1000;

/** From the word's rank in English, so that a stored meaning does not depend on what else is indexed. */
export function rarityOf({ spelling }: Word): number {
  const rank = wordVectors().rankOf(spelling) ?? wordVectors().words.length;
  return rank / (rank + HALF_WEIGHT_RANK);
}
