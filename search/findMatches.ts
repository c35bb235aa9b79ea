import { passes, type Filter } from './engines/candidateIndex';
import type { ResolvedQuery } from './query/resolveQuery';
import { rank, type Match } from './ranking/rank';
import type { Scope } from './scope';

/** How many of the engine's candidates are ranked. */
const CANDIDATES = 200;
/** Engines know no word order and no exclusions, so for those many more candidates are checked. */
const SIFTED = { phrase: 2000, exclusion: 800 };

export interface Matches {
  /** Best first. */
  matches: Match[];
  isComplete: boolean;
}

export interface FindOptions {
  /** Where more threads match than can be ranked, the best that pass each of these are ranked as well. */
  narrowings?: readonly Filter[];
  limit?: number;
}

/** From a query to ranked threads: the engine proposes, and all the rest is the same for every engine. */
export async function findMatches(
  scope: Scope,
  query: ResolvedQuery,
  filter: Filter,
  { narrowings = [], limit = CANDIDATES }: FindOptions = {},
): Promise<Matches> {
  if (query.isImpossible) return { matches: [], isComplete: true };
  const hasPhrase = query.phrases.some((phrase) => phrase.length > 1);
  const request = {
    terms: query.terms,
    required: [...new Set([...query.phrases.flat(), ...query.labels])],
    limit: hasPhrase ? SIFTED.phrase : query.exclusions.length > 0 ? SIFTED.exclusion : limit,
  };
  const { threadIds, isComplete } = await scope.index.candidates({ ...request, filter });
  const more = await Promise.all(
    (isComplete ? [] : narrowings).map((narrowing) =>
      scope.index.candidates({ ...request, filter: narrowing }),
    ),
  );
  const documents = scope
    .documents([...new Set([...threadIds, ...more.flatMap((candidates) => candidates.threadIds)])])
    .filter((document) => passes(document, filter));
  return { matches: rank(documents, query, scope), isComplete };
}
