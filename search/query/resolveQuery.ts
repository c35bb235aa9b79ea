import type { WeightedTerm } from '../engines/candidateIndex';
import { rarity } from '../indexing/statistics';
import type { Scope } from '../scope';
import { meaningOf } from '../text/meaning';
import { OPENING_WORDS, type Query } from './parseQuery';

export interface QueryTerm extends WeightedTerm {
  term: string;
  /** How the query spells it, if it is a word. */
  spelling?: string;
}

/** A query in the index's own terms. */
export interface ResolvedQuery {
  /** Heaviest first. */
  terms: QueryTerm[];
  /** The weight of the words that no thread holds. */
  unknownWeight: number;
  /** Neighbouring words, as places in `terms`. */
  pairs: [number, number][];
  /** Those among its opening words. */
  stopWords: string[];
  phrases: number[][];
  exclusions: number[][];
  labels: number[];
  /** It demands a word or a label that no thread has. */
  isImpossible: boolean;
  meaning: Float32Array;
}

/** A pasted page is judged by its most telling terms. */
const MOST_TERMS = 64;

export function resolveQuery(scope: Scope, query: Query): ResolvedQuery {
  const known = scope.terms(
    new Set([...query.emphasis.keys(), ...query.phrases.flat(), ...query.exclusions.flat(), ...query.labels]),
  );
  const weightOf = (term: string): number =>
    (query.emphasis.get(term) ?? 0) * rarity(known.get(term)?.threads ?? 0, scope.totals);
  const spellings = new Map(query.words.map(({ term, spelling }) => [term, spelling]));
  const terms = [...query.emphasis.keys()]
    .flatMap((term) => known.get(term) ?? [])
    .map((term) => ({ ...term, weight: weightOf(term.term), spelling: spellings.get(term.term) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_TERMS);
  const idsOf = (run: string[]): number[] => run.map((term) => known.get(term)?.id ?? 0);
  const phrases = query.phrases.map(idsOf);
  const labels = idsOf(query.labels);
  const unknown = new Set(query.words.map(({ term }) => term).filter((term) => !known.has(term)));

  return {
    terms,
    unknownWeight: [...unknown].reduce((sum, term) => sum + weightOf(term), 0),
    pairs: pairsOf(query, terms),
    stopWords: [
      ...new Set(
        query.words.slice(0, OPENING_WORDS).flatMap(({ term, isStopWord }) => (isStopWord ? term : [])),
      ),
    ],
    phrases,
    exclusions: query.exclusions.map(idsOf).filter((ids) => !ids.includes(0)),
    labels,
    isImpossible:
      [...phrases.flat(), ...labels].includes(0) || (terms.length === 0 && query.emphasis.size > 0),
    meaning: meaningOf(query.words, ({ term }) => weightOf(term)),
  };
}

function pairsOf({ words, emphasis }: Query, terms: readonly QueryTerm[]): [number, number][] {
  const places = new Map(terms.map(({ term }, place) => [term, place]));
  const sequence = words.filter(({ term }) => emphasis.has(term)).map(({ term }) => places.get(term));
  const pairs = new Map<string, [number, number]>();
  sequence.forEach((second, index) => {
    const first = sequence[index - 1];
    if (first !== undefined && second !== undefined && first !== second)
      pairs.set(`${first} ${second}`, [first, second]);
  });
  return [...pairs.values()];
}
