import type { Document } from './document';

/**
 * Engines index each term of a document once, in a tier that says how much the term can add to its score.
 * So the best candidates for a common word are found without reading every thread that holds it.
 * `usualShare` is about how many of a term's threads hold it in that tier.
 */
export const TIERS = [
  { name: 'strong', leastFrequency: 2.5, impact: 0.8, usualShare: 0.1 },
  { name: 'medium', leastFrequency: 0.8, impact: 0.52, usualShare: 0.3 },
  { name: 'weak', leastFrequency: 0, impact: 0.27, usualShare: 0.6 },
] as const;

/** Fixed lengths stand in for the averages, so that a document's tiers do not depend on the others. */
const FIELD_SHAPES = [
  { field: 'title', weight: 3, usualLength: 8 },
  { field: 'problem', weight: 1, usualLength: 130 },
  { field: 'answers', weight: 0.5, usualLength: 250 },
  { field: 'labels', weight: 0, usualLength: 1 },
] as const;

/** A document's distinct terms, tier by tier. */
export function termsByTier(document: Document): number[][] {
  const frequencies = new Map<number, number>();
  for (const { field, weight, usualLength } of FIELD_SHAPES) {
    const each = weight / (0.4 + (0.6 * document[field].length) / usualLength);
    for (const id of document[field]) if (id !== 0) frequencies.set(id, (frequencies.get(id) ?? 0) + each);
  }
  const tiers = TIERS.map((): number[] => []);
  frequencies.forEach((frequency, id) =>
    tiers[TIERS.findIndex(({ leastFrequency }) => frequency >= leastFrequency)]!.push(id),
  );
  return tiers;
}
