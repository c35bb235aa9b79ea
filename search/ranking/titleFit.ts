import { dot, wordVectors } from '#ml/wordVectors/index';
import type { ResolvedQuery } from '../query/resolveQuery';
import { rarityOf, senseOf } from '../text/meaning';
import { wordsOf, type Word } from '../text/tokens';

const COMPARED_TERMS = 12;

/** For each word of a title, how near the nearest of the query's weightiest words is; then the mean, rare words counting more. */
export function titleFitter({ terms }: ResolvedQuery): (title: string) => number {
  const compared = terms.slice(0, COMPARED_TERMS);
  const vectors = compared.flatMap(({ spelling = '' }) => wordVectors().vectorOf(spelling) ?? []);
  const nearness = new Map(compared.map(({ term }) => [term, 1]));

  function nearnessOf(word: Word): number {
    const { term } = word;
    let near = nearness.get(term);
    if (near === undefined) {
      const { vector } = senseOf(word);
      near = vector ? vectors.reduce((most, other) => Math.max(most, dot(vector, other)), 0) : 0;
      nearness.set(term, near);
    }
    return near;
  }

  return (title) => {
    let fit = 0;
    let total = 0;
    for (const word of wordsOf(title)) {
      if (word.isStopWord) continue;
      const weight = rarityOf(word);
      fit += weight * nearnessOf(word);
      total += weight;
    }
    return total > 0 ? fit / total : 0;
  };
}
