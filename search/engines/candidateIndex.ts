import type { Facts } from '../indexing/document';

export interface Filter {
  seesPrivate: boolean;
  /** Any of these forums. */
  forumIds?: readonly number[];
  isSolved?: boolean;
  /** Unix milliseconds: asked from `after` on, and earlier than `before`. A thread without a date passes neither. */
  after?: number;
  before?: number;
}

export interface WeightedTerm {
  id: number;
  weight: number;
  /** How many threads hold it. */
  threads: number;
}

export interface CandidateRequest {
  /** Heaviest first. A candidate holds at least one. With none, the newest threads are the candidates. */
  terms: readonly WeightedTerm[];
  /** A candidate holds every one of these. */
  required: readonly number[];
  filter: Filter;
  limit: number;
}

export interface Candidates {
  threadIds: number[];
  /** No other thread matches, so counts over these are exact. */
  isComplete: boolean;
}

/** An engine only proposes threads. It is given numbers and never a searcher's text, so no query can reach it as syntax. */
export interface CandidateIndex {
  candidates(request: CandidateRequest): Promise<Candidates>;
}

export function passes(facts: Facts, { seesPrivate, forumIds, isSolved, after, before }: Filter): boolean {
  const { askedAt } = facts;
  return (
    (seesPrivate || !facts.isPrivate) &&
    (forumIds === undefined || forumIds.includes(facts.forumId)) &&
    (isSolved === undefined || isSolved === facts.isSolved) &&
    (after === undefined || (askedAt !== null && askedAt >= after)) &&
    (before === undefined || (askedAt !== null && askedAt < before))
  );
}

/** A term's id as a token that no engine splits, stems or takes for an operator. */
export function tokenOf(prefix: string, id: number): string {
  return prefix + id.toString(36);
}
