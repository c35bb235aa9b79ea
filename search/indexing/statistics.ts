import { readMeta, writeMeta } from '#store/meta';
import type { Store } from '#store/store';
import type { Document } from './document';

const TOTALS_KEY = 'search.totals';

/** The number of documents, and of the terms in each field of them all. */
export interface Totals {
  documents: number;
  title: number;
  problem: number;
  answers: number;
}

export function readTotals(store: Store): Totals {
  return readMeta<Totals>(store, TOTALS_KEY) ?? { documents: 0, title: 0, problem: 0, answers: 0 };
}

export function updateTotals(store: Store, removed: readonly Document[], added: readonly Document[]): void {
  const totals = readTotals(store);
  const count = (documents: readonly Document[], sign: number): void => {
    totals.documents += sign * documents.length;
    for (const field of ['title', 'problem', 'answers'] as const)
      for (const document of documents) totals[field] += sign * document[field].length;
  };
  count(removed, -1);
  count(added, 1);
  writeMeta(store, TOTALS_KEY, totals);
}

export interface KnownTerm {
  term: string;
  id: number;
  /** How many threads hold it, of those that the searcher may see. */
  threads: number;
}

/** A term of private threads alone is as unknown as any other to whoever may not see them. */
export function lookUpTerms(
  store: Store,
  terms: Iterable<string>,
  seesPrivate: boolean,
): Map<string, KnownTerm> {
  const rows = store.all<KnownTerm>(
    `SELECT term, search_terms.id, public_threads + ? * private_threads AS threads
     FROM json_each(?) JOIN search_terms ON term = value WHERE threads > 0`,
    Number(seesPrivate),
    JSON.stringify([...terms]),
  );
  return new Map(rows.map((row) => [row.term, row]));
}

/** BM25's weight for a term that this many threads hold. */
export function rarity(threads: number, { documents }: Totals): number {
  return Math.log(1 + (Math.max(0, documents - threads) + 0.5) / (threads + 0.5));
}
