import { addScaled, normalise } from '#ml/vectors';
import { DIMENSIONS, wordVectors } from '#ml/wordVectors/index';
import type { Word } from './tokens';

const HALF_WEIGHT_RANK = 1000;

/** Looked up once for each of the tokeniser's cached words. */
export function senseOf(word: Word): NonNullable<Word['sense']> {
  if (!word.sense) {
    const table = wordVectors();
    // By its rank in English, so that a stored meaning does not depend on what else is indexed.
    const rank = table.rankOf(word.spelling) ?? table.words.length;
    word.sense = { vector: table.vectorOf(word.spelling), rarity: rank / (rank + HALF_WEIGHT_RANK) };
  }
  return word.sense;
}

export function rarityOf(word: Word): number {
  return senseOf(word).rarity;
}

/** The direction of a text among the word vectors: a weighted sum of its distinct words, of unit length or zero. */
export function meaningOf(words: Iterable<Word>, weightOf: (word: Word) => number = rarityOf): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  const seen = new Set<string>();
  for (const word of words) {
    if (word.isStopWord || seen.has(word.term)) continue;
    seen.add(word.term);
    const { vector } = senseOf(word);
    if (vector) addScaled(sum, vector, weightOf(word));
  }
  return normalise(sum);
}
