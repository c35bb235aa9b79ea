import type { Store } from '#store/store';
import type { Document, Facts } from '../indexing/document';
import { termsByTier, TIERS } from '../indexing/impacts';
import {
  tokenOf,
  type CandidateIndex,
  type CandidateRequest,
  type Candidates,
  type WeightedTerm,
} from './candidateIndex';

/** About how many postings one search reads, and from how many lists. They bound its time however large the index is. */
const POSTINGS_BUDGET = 20_000;
const MOST_LISTS = 120;
/** A list is cut short only if it turns out this long. */
const MOST_POSTINGS = 80_000;
const SCORE_BINS = 1024;

const TIER_PREFIXES = ['a', 'b', 'c'];
const FORUM_PREFIX = 'f';
const PRIVATE = 'xprivate';
const SOLVED = 'xsolved';

const DATES = '(@after IS NULL OR asked_at >= @after) AND (@before IS NULL OR asked_at < @before)';
const MATCHES = 'SELECT rowid AS id FROM search_postings WHERE search_postings MATCH @match';
const DATED_MATCHES = `SELECT thread_id AS id FROM search_postings CROSS JOIN search_documents ON thread_id = search_postings.rowid
  WHERE search_postings MATCH @match AND ${DATES}`;

export function writePostings(store: Store, documents: readonly Document[]): void {
  for (const document of inOrder(documents)) {
    const tokens = termsByTier(document).flatMap((ids, tier) =>
      ids.map((id) => tokenOf(TIER_PREFIXES[tier]!, id)),
    );
    tokens.push(tokenOf(FORUM_PREFIX, document.forumId));
    if (document.isPrivate) tokens.push(PRIVATE);
    if (document.isSolved) tokens.push(SOLVED);
    store.run(
      'INSERT INTO search_postings (rowid, tokens) VALUES (?, ?)',
      document.threadId,
      tokens.join(' '),
    );
  }
}

export function deletePostings(store: Store, documents: readonly Facts[]): void {
  for (const { threadId } of inOrder(documents))
    store.run('DELETE FROM search_postings WHERE rowid = ?', threadId);
}

/** FTS5 starts a new segment whenever a row id is lower than the last. */
function inOrder<Item extends Facts>(documents: readonly Item[]): Item[] {
  return documents.toSorted((a, b) => a.threadId - b.threadId);
}

/** FTS5 holds the postings. They are added up here, the weightiest lists first, since its own `bm25` reads them all. */
export class SqliteIndex implements CandidateIndex {
  constructor(private readonly store: Store) {}

  candidates(request: CandidateRequest): Promise<Candidates> {
    const { terms, filter, limit } = request;
    if (filter.forumIds?.length === 0) return Promise.resolve({ threadIds: [], isComplete: true });
    const { threadIds, isComplete } =
      terms.length > 1
        ? this.#best(request)
        : terms[0]
          ? this.#strongest(terms[0], request)
          : this.#newest(request);
    return Promise.resolve({
      threadIds: threadIds.slice(0, limit),
      isComplete: isComplete && threadIds.length <= limit,
    });
  }

  #best(request: CandidateRequest): Candidates {
    const lists = request.terms
      .flatMap(({ id, weight, threads }) =>
        TIERS.map(({ impact, usualShare }, tier) => ({
          likelyLength: threads * usualShare,
          token: tokenOf(TIER_PREFIXES[tier]!, id),
          score: weight * impact,
        })),
      )
      .sort((a, b) => b.score - a.score);
    const scores = new Float32Array(this.store.count('SELECT max(thread_id) FROM search_documents') + 1);
    const found: number[] = [];
    let budget = POSTINGS_BUDGET;
    let isComplete = lists.length <= MOST_LISTS;
    for (const { token, score, likelyLength } of lists.slice(0, MOST_LISTS)) {
      // Part of a list would favour the threads that were stored first, so one that does not fit is passed over.
      if (likelyLength > budget && found.length > request.limit) {
        isComplete = false;
        continue;
      }
      const ids = this.#postings(token, request, 'ASC', MOST_POSTINGS);
      for (const id of ids) {
        if (scores[id] === 0) found.push(id);
        scores[id]! += score;
      }
      budget -= ids.length;
    }
    return { threadIds: highest(found, scores, request.limit + 1), isComplete };
  }

  /** With one term there is nothing to add up, so the reading stops at the limit. */
  #strongest({ id }: WeightedTerm, request: CandidateRequest): Candidates {
    const threadIds: number[] = [];
    for (const prefix of TIER_PREFIXES)
      threadIds.push(
        ...this.#postings(tokenOf(prefix, id), request, 'DESC', request.limit + 1 - threadIds.length),
      );
    return { threadIds, isComplete: true };
  }

  #postings(token: string, request: CandidateRequest, order: 'ASC' | 'DESC', limit: number): number[] {
    const { after = null, before = null } = request.filter;
    const matches = after === null && before === null ? MATCHES : DATED_MATCHES;
    // One JSON array crosses from SQLite several times faster than its rows would.
    const json = this.store.value<string>(
      `SELECT json_group_array(id) FROM (${matches} ORDER BY search_postings.rowid ${order} LIMIT @limit)`,
      { match: token + restrictionOf(request), limit, after, before },
    );
    return JSON.parse(json ?? '[]') as number[];
  }

  #newest({ required, filter, limit }: CandidateRequest): Candidates {
    const conditions = [
      DATES,
      '(@seesPrivate OR NOT is_private) AND (@isSolved IS NULL OR is_solved = @isSolved)',
      '(@forumIds IS NULL OR forum_id IN (SELECT value FROM json_each(@forumIds)))',
      ...(required.length > 0 ? [`thread_id IN (${MATCHES})`] : []),
    ];
    const threadIds = this.store.column<number>(
      `SELECT thread_id FROM search_documents WHERE ${conditions.join(' AND ')}
       ORDER BY asked_at DESC, thread_id DESC LIMIT @limit`,
      {
        after: filter.after ?? null,
        before: filter.before ?? null,
        seesPrivate: Number(filter.seesPrivate),
        isSolved: filter.isSolved === undefined ? null : Number(filter.isSolved),
        forumIds: filter.forumIds ? JSON.stringify(filter.forumIds) : null,
        match: required.map(inAnyTier).join(' AND '),
        limit: limit + 1,
      },
    );
    return { threadIds, isComplete: true };
  }
}

function anyOf(tokens: readonly string[]): string {
  return `(${tokens.join(' OR ')})`;
}

function inAnyTier(id: number): string {
  return anyOf(TIER_PREFIXES.map((prefix) => tokenOf(prefix, id)));
}

/** What follows a token in a MATCH expression to leave out the threads that the request does not want. */
function restrictionOf({ required, filter }: CandidateRequest): string {
  const clauses = required.map((id) => ` AND ${inAnyTier(id)}`);
  if (filter.forumIds) clauses.push(` AND ${anyOf(filter.forumIds.map((id) => tokenOf(FORUM_PREFIX, id)))}`);
  if (filter.isSolved !== undefined) clauses.push(` ${filter.isSolved ? 'AND' : 'NOT'} ${SOLVED}`);
  if (!filter.seesPrivate) clauses.push(` NOT ${PRIVATE}`);
  return clauses.join('');
}

/** The ids with the highest scores, and among near equals the latest. Only those that can make the cut are sorted. */
function highest(ids: readonly number[], scores: Float32Array, limit: number): number[] {
  let most = 0;
  for (const id of ids) most = Math.max(most, scores[id]!);
  const binOf = (id: number): number => Math.floor(((SCORE_BINS - 1) * scores[id]!) / most);
  const counts = new Uint32Array(SCORE_BINS);
  for (const id of ids) counts[binOf(id)]!++;
  let least = SCORE_BINS - 1;
  for (let count = counts[least]!; count < limit && least > 0;) count += counts[--least]!;
  const above: number[] = [];
  const tied: number[] = [];
  for (const id of ids) if (binOf(id) >= least) (binOf(id) > least ? above : tied).push(id);
  above.sort((a, b) => scores[b]! - scores[a]! || b - a);
  return [...above, ...tied.slice(above.length - limit).reverse()];
}
