import type { SearchRequest, SearchResponse, SearchResult, ThreadSummary } from '#core/api/search';
import { passes, type Filter } from './engines/candidateIndex';
import {
  countFacets,
  filterOfQuery,
  filterOfRequest,
  forumsNamed,
  isNarrowing,
  narrowed,
  startOf,
} from './filters';
import { findMatches } from './findMatches';
import { problemOf } from './indexing/document';
import { isEmptyQuery, parseQuery, type Query } from './query/parseQuery';
import { resolveQuery, type ResolvedQuery } from './query/resolveQuery';
import { correctSpelling } from './query/spelling';
import { bestReply } from './ranking/bestReply';
import { duplicateFolder, type Folded } from './ranking/duplicates';
import type { Match } from './ranking/rank';
import { toLink, toResult, toSummary } from './results';
import type { Scope } from './scope';
import type { TermWeights } from './text/passage';

/** A thread that matches less than this share of what the best one does is no result. */
const LEAST_RELEVANCE = 0.2;
/** The matches are weak when none of the first few holds this share of the query's weight. */
const LEAST_COVERAGE = { typed: 0.6, pasted: 0.3 };
const JUDGED_MATCHES = 3;
const UNANSWERED_PER_PAGE = 5;
const SHOWN_DUPLICATES = 10;
const HIGHLIGHTED_TERMS = 16;

export interface Searched {
  response: SearchResponse;
  /** The rows of the replies that the results show. */
  shownPosts: number[];
}

interface Found {
  query: Query;
  resolved: ResolvedQuery;
  matches: Match[];
  isComplete: boolean;
}

export async function search(scope: Scope, request: SearchRequest): Promise<Searched> {
  const typed = parseQuery(request.q);
  const forums = scope.forums();
  const filter = filterOfQuery(typed, forums, scope.seesPrivate);
  const chosen = filterOfRequest(request, forums);
  const narrowings = [
    ...(isNarrowing(chosen) ? [narrowed(filter, chosen)] : []),
    ...(request.sort === 'newest' ? [narrowed(narrowed(filter, chosen), { after: startOf('month') })] : []),
  ];
  // A filter with no words lists its newest threads.
  const isEmpty = isEmptyQuery(typed) && !(request.q.trim() === '' && isNarrowing(chosen));
  const correction = await correctSpelling(scope, request.q, typed);
  const found = isEmpty
    ? { query: typed, resolved: resolveQuery(scope, typed), matches: [], isComplete: true }
    : await findLeniently(scope, correction?.query ?? typed, filter, narrowings);

  const relevant = withoutStragglers(found.matches, chosen);
  const byDate = request.sort === 'newest' || found.resolved.terms.length === 0;
  const ordered = byDate ? relevant.toSorted(newestFirst) : relevant;
  const answered = ordered.filter(({ document }) => document.answerCount > 0);
  const fold = duplicateFolder(answered);
  const results = fold(answered.filter(({ document }) => passes(document, chosen)));
  const unanswered = ordered.filter(({ document }) => document.answerCount === 0 && passes(document, chosen));
  const pageOf = <Item>(items: Item[], size: number): Item[] =>
    items.slice((request.page - 1) * size, request.page * size);
  const unansweredPerPage = results.length > 0 ? Math.min(request.limit, UNANSWERED_PER_PAGE) : request.limit;
  const weights = new Map(
    found.resolved.terms.slice(0, HIGHLIGHTED_TERMS).map(({ term, weight }) => [term, weight]),
  );
  const shown = pageOf(results, request.limit).flatMap((match) => show(scope, match, found, weights) ?? []);

  return {
    shownPosts: shown.map(({ rowId }) => rowId),
    response: {
      results: shown.map(({ result }) => result),
      unanswered: pageOf(unanswered, unansweredPerPage).flatMap(
        (match) => summarise(scope, match, weights) ?? [],
      ),
      total: results.length,
      isCapped: !found.isComplete && relevant.length === found.matches.length,
      page: request.page,
      pageCount: Math.ceil((results.length || unanswered.length) / request.limit),
      facets: countFacets(answered, chosen, forums, (some) => fold(some).length),
      isEmpty,
      isWeak: isWeak(
        relevant.filter(({ document }) => passes(document, chosen)),
        found,
      ),
      didYouMean: correction?.text,
      notices: [
        ...found.query.notices,
        ...typed.forums
          .filter((name) => forumsNamed(name, forums).length === 0)
          .map((name) => `No forum here is called ${name}.`),
      ],
    },
  };
}

/** An error message often holds quotes of its own, so a phrase that no thread has is searched for word by word. */
async function findLeniently(
  scope: Scope,
  query: Query,
  filter: Filter,
  narrowings: Filter[],
): Promise<Found> {
  const resolved = resolveQuery(scope, query);
  const found = { query, resolved, ...(await findMatches(scope, resolved, filter, { narrowings })) };
  if (found.matches.length > 0 || !query.isQuotingInPassing) return found;
  const notices = [
    ...query.notices,
    'No thread holds the quoted words as they stand, so they were searched for one by one.',
  ];
  const loose = await findLeniently(
    scope,
    { ...query, phrases: [], isQuotingInPassing: false, notices },
    filter,
    narrowings,
  );
  return loose.matches.length > 0 ? loose : found;
}

/** Filters that leave only poor matches get those, and not an empty page. */
function withoutStragglers(matches: Match[], chosen: Filter): Match[] {
  const bestOf = (some: Match[]): number =>
    some.reduce((most, { signals }) => Math.max(most, signals.words), 0);
  const answered = matches.filter(({ document }) => document.answerCount > 0);
  const best = bestOf(answered.length > 0 ? answered : matches);
  const bestChosen = bestOf(answered.filter(({ document }) => passes(document, chosen))) || best;
  const least = LEAST_RELEVANCE * (bestChosen < LEAST_RELEVANCE * best ? bestChosen : best);
  return matches.filter(({ signals }) => signals.words >= least || signals.coverage > 0.99);
}

function newestFirst({ document: a }: Match, { document: b }: Match): number {
  return (b.askedAt ?? 0) - (a.askedAt ?? 0) || b.threadId - a.threadId;
}

function isWeak(matches: readonly Match[], { query, resolved }: Found): boolean {
  const known = resolved.terms.reduce((sum, { weight }) => sum + weight, 0);
  if (matches.length === 0 || known === 0) return false;
  const coverage = Math.max(...matches.slice(0, JUDGED_MATCHES).map(({ signals }) => signals.coverage));
  // A log is full of ids and names that nobody else has, and they say nothing against a match.
  if (query.isPasted) return coverage < LEAST_COVERAGE.pasted || known < resolved.unknownWeight / 4;
  return (coverage * known) / (known + resolved.unknownWeight) < LEAST_COVERAGE.typed;
}

function show(
  scope: Scope,
  { document, duplicates }: Folded,
  { query, resolved }: Found,
  weights: TermWeights,
): { result: SearchResult; rowId: number } | undefined {
  const thread = scope.thread(document.threadId);
  const answer = thread && bestReply(thread, document, query, resolved);
  if (!thread || !answer) return undefined;
  const links = duplicates.slice(0, SHOWN_DUPLICATES).map(toLink);
  return { result: { ...toResult(thread, answer, weights), duplicates: links }, rowId: answer.rowId };
}

function summarise(scope: Scope, { document }: Match, weights: TermWeights): ThreadSummary | undefined {
  const thread = scope.thread(document.threadId);
  return (
    thread &&
    toSummary(
      thread,
      problemOf(thread)
        .map(({ text }) => text)
        .join('\n'),
      weights,
    )
  );
}
