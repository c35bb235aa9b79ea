import type { Document } from '../indexing/document';
import type { Match } from './rank';

export interface Folded extends Pick<Match, 'document'> {
  duplicates: Match['document'][];
}

const LEAST_OVERLAP = 0.85;
/** "Help, please" twice is no evidence of the same question. */
const LEAST_TERMS = 8;
const COMPARED_TERMS = 400;
/** Threads that overlap this much share the least hash under both factors of one pair 99 times in 100, and others seldom. */
const HASH_FACTORS = [
  [0x9e3779b1, 0x85ebca6b],
  [0xc2b2ae35, 0x27d4eb2f],
  [0x165667b1, 0xcc9e2d51],
  [0x1b873593, 0xe6546b65],
] as const;

/**
 * Finds the threads that ask the same in nearly the same words, and returns a function that folds any selection of
 * the matches: each duplicate goes into the first of its kind. Threads that differ in a word of the query, such as an
 * error code, stay apart.
 */
export function duplicateFolder(matches: readonly Match[]): (selection: readonly Match[]) => Folded[] {
  const buckets = new Map<number, Match>();
  const originals = new Map<Match, Match>();
  const known = new Map<Match, Set<number>>();
  const termsOf = (match: Match): Set<number> => {
    if (!known.has(match)) known.set(match, distinctIn(questionOf(match.document)));
    return known.get(match)!;
  };
  for (const match of matches) {
    const question = questionOf(match.document);
    const keys = HASH_FACTORS.map(
      ([a, b]) => (leastHash(question, a) + 3 * leastHash(question, b)) ^ match.termsHeld,
    );
    const original = keys
      .map((key) => buckets.get(key))
      .find((other) => other?.termsHeld === match.termsHeld && isSame(termsOf(other), termsOf(match)));
    if (original) originals.set(match, original);
    else for (const key of keys) buckets.set(key, match);
  }
  return (selection) => {
    const groups = new Map<Match, Folded>();
    for (const match of selection) {
      const original = originals.get(match) ?? match;
      const group = groups.get(original);
      if (group) group.duplicates.push(match.document);
      else groups.set(original, { document: match.document, duplicates: [] });
    }
    return [...groups.values()];
  };
}

/** The title and the opening of the question, which ends at the first gap. */
function questionOf({ title, problem }: Document): Uint32Array[] {
  const opening = problem.subarray(0, COMPARED_TERMS);
  return [title, opening.includes(0) ? opening.subarray(0, opening.indexOf(0)) : opening];
}

function leastHash(question: readonly Uint32Array[], factor: number): number {
  let least = 0x7fffffff;
  for (const ids of question) for (const id of ids) least = Math.min(least, Math.imul(id, factor));
  return least;
}

function distinctIn(question: readonly Uint32Array[]): Set<number> {
  const terms = new Set<number>();
  for (const ids of question) for (const id of ids) terms.add(id);
  return terms;
}

function isSame(a: ReadonlySet<number>, b: ReadonlySet<number>): boolean {
  const shared = [...a].filter((id) => b.has(id)).length;
  return shared >= LEAST_TERMS && shared / (a.size + b.size - shared) >= LEAST_OVERLAP;
}
