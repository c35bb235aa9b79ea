import { dotProduct } from '#ml/vectors';
import { wordVectors } from '#ml/wordVectors/index';
import { rarity } from '../indexing/statistics';
import type { ResolvedQuery } from '../query/resolveQuery';
import type { Scope } from '../scope';
import { senseOf } from '../text/meaning';
import { wordsOf, type Word } from '../text/tokens';

const COMPARED_TERMS = 12;
/** So that sharing a query's only stop word does not count as sharing its wording. */
const UNSAID_WORDS = 2;

export interface TitleSignals {
  /** How much of the title the query says, in the same words or in near ones, rare words counting more. */
  titleFit: number;
  /** The share of the query's stop words that the title has: "where can I" and "what is" ask for different things. */
  wording: number;
}

export function compareTitles(
  titles: readonly string[],
  { terms, stopWords }: ResolvedQuery,
  scope: Scope,
): TitleSignals[] {
  const compared = terms.slice(0, COMPARED_TERMS);
  const vectors = compared.flatMap(({ spelling = '' }) => wordVectors().vectorOf(spelling) ?? []);
  const nearness = new Map(compared.map(({ term }) => [term, 1]));
  const titleWords = titles.map(wordsOf);
  for (const words of titleWords)
    for (const word of words)
      if (!word.isStopWord && !nearness.has(word.term)) nearness.set(word.term, nearnessOf(word, vectors));
  const known = scope.terms(nearness.keys());

  return titleWords.map((words) => {
    let fit = 0;
    let total = 0;
    for (const { term, isStopWord } of words) {
      if (isStopWord) continue;
      const weight = rarity(known.get(term)?.threads ?? 0, scope.totals);
      fit += weight * nearness.get(term)!;
      total += weight;
    }
    const shared = stopWords.filter((term) => words.some((word) => word.term === term));
    return { titleFit: fit / (total || 1), wording: shared.length / (stopWords.length + UNSAID_WORDS) };
  });
}

function nearnessOf(word: Word, vectors: readonly Float32Array[]): number {
  const { vector } = senseOf(word);
  return vector ? vectors.reduce((most, other) => Math.max(most, dotProduct(vector, other)), 0) : 0;
}
