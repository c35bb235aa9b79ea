import { PERIODS, type SearchRequest, type SearchResponse } from '#core/api/search';
import { passes, type Filter } from './engines/candidateIndex';
import type { Facts } from './indexing/document';
import type { Query } from './query/parseQuery';
import type { ForumSummary } from './scope';

type Period = (typeof PERIODS)[number];

const DAY_MS = 86_400_000;
const PERIOD_DAYS: Record<Period, number> = { week: 7, month: 31, year: 366 };

export function startOf(period: Period): number {
  return Date.now() - PERIOD_DAYS[period] * DAY_MS;
}

/** `forum:ubuntu` finds `discourse.ubuntu.com`, and `site:` may be given a whole address. An exact name means that forum alone. */
export function forumsNamed(name: string, forums: readonly ForumSummary[]): ForumSummary[] {
  const exact = forums.filter((forum) => `${name}/`.startsWith(`${forum.name.toLowerCase()}/`));
  const part = name.replace(/^www\.|\/.*/g, '');
  return exact.length > 0 ? exact : forums.filter((forum) => forum.name.toLowerCase().includes(part));
}

/** What the query's own operators ask for. */
export function filterOfQuery(query: Query, forums: readonly ForumSummary[], seesPrivate: boolean): Filter {
  const { after, before, isSolved } = query;
  const forumIds = query.forums.flatMap((name) => forumsNamed(name, forums)).map(({ id }) => id);
  return { seesPrivate, after, before, isSolved, forumIds: query.forums.length > 0 ? forumIds : undefined };
}

/** What the page's filters ask for. */
export function filterOfRequest(
  { forum, within, solved }: SearchRequest,
  forums: readonly ForumSummary[],
): Filter {
  return {
    seesPrivate: true,
    forumIds:
      forum.length > 0 ? forums.filter(({ name }) => forum.includes(name)).map(({ id }) => id) : undefined,
    after: within && startOf(within),
    isSolved: solved || undefined,
  };
}

export function isNarrowing({ forumIds, after, isSolved }: Filter): boolean {
  return (forumIds ?? after ?? isSolved) !== undefined;
}

/** Passes at least what passes both. */
export function narrowed(filter: Filter, { forumIds, after, isSolved }: Partial<Filter>): Filter {
  return {
    ...filter,
    forumIds: forumIds?.filter((id) => filter.forumIds?.includes(id) ?? true) ?? filter.forumIds,
    after: after === undefined ? filter.after : Math.max(after, filter.after ?? after),
    isSolved: filter.isSolved ?? isSolved,
  };
}

/** Each count is the number of results that choosing it would give, the other choices kept. */
export function countFacets<Item extends { document: Facts }>(
  items: readonly Item[],
  chosen: Filter,
  forums: readonly ForumSummary[],
  countResults: (items: Item[]) => number,
): SearchResponse['facets'] {
  const count = (change: Partial<Filter>): number => {
    const filter = { ...chosen, ...change };
    return countResults(items.filter(({ document }) => passes(document, filter)));
  };
  const present = new Set([...items.map(({ document }) => document.forumId), ...(chosen.forumIds ?? [])]);
  return {
    forums: forums
      .filter(({ id }) => present.has(id))
      .map(({ id, name }) => ({
        name,
        count: count({ forumIds: [id] }),
        isChosen: chosen.forumIds?.includes(id),
      }))
      .filter((facet) => facet.count > 0 || facet.isChosen)
      .map(({ name, count }) => ({ name, count }))
      .sort((a, b) => b.count - a.count),
    within: Object.fromEntries(
      PERIODS.map((period) => [period, count({ after: startOf(period) })]),
    ) as Record<Period, number>,
    solved: count({ isSolved: true }),
  };
}
