import type { Meilisearch, MultiSearchQuery, Settings as IndexSettings } from 'meilisearch';
import type { Document } from '../indexing/document';
import { termsByTier, TIERS } from '../indexing/impacts';
import {
  tokenOf,
  type CandidateRequest,
  type Candidates,
  type Filter,
  type WeightedTerm,
} from './candidateIndex';
import type { Marker } from './mirrorState';

/** No thread has this id. */
export const MARKER_ID = 0;
const MOST_HITS = 5000;
/** Meilisearch reads no more of a query than this. */
const MOST_WORDS = 10;
/** A full stop between terms keeps Meilisearch from indexing each pair of neighbours, which is most of its work. */
const SEPARATOR = '. ';
/** It silently drops what an attribute holds beyond 65,535 positions, and a full stop takes 8. */
const TERMS_PER_ATTRIBUTE = 7000;
const PAIRED_TERMS = 7;
const SINGLE_TERMS = 10;
/** Its lists overlap, and it orders them less well than the built-in index does. */
const HITS_PER_CANDIDATE = 2.5;

/** Only what versions 1.5 and later all have. */
export const INDEX_SETTINGS: IndexSettings = {
  searchableAttributes: [...TIERS.map(({ name }) => name), 'overflow'],
  filterableAttributes: ['id', 'forumId', 'isPrivate', 'isSolved', 'askedAt'],
  sortableAttributes: ['askedAt'],
  displayedAttributes: ['id', 'epoch', 'revision'],
  rankingRules: ['words', 'sort', 'attribute'],
  typoTolerance: { enabled: false },
  pagination: { maxTotalHits: MOST_HITS },
};

export function toMeilisearchDocument(document: Document): Record<string, unknown> {
  const { threadId, forumId, isPrivate, isSolved, askedAt } = document;
  const terms = termsByTier(document);
  const text = (ids: number[]): string => ids.map(wordOf).join(SEPARATOR);
  const tiers = terms.map(
    (ids, tier) => [TIERS[tier]!.name, text(ids.slice(0, TERMS_PER_ATTRIBUTE))] as const,
  );
  const rest = terms.flatMap((ids) => ids.slice(TERMS_PER_ATTRIBUTE));
  const overflow: Record<number, string> = {};
  for (let at = 0; at < rest.length; at += TERMS_PER_ATTRIBUTE)
    overflow[at] = text(rest.slice(at, at + TERMS_PER_ATTRIBUTE));
  return {
    id: threadId,
    forumId,
    isPrivate,
    isSolved,
    askedAt: askedAt ?? undefined,
    ...Object.fromEntries(tiers),
    overflow: rest.length > 0 ? overflow : undefined,
  };
}

/** Meilisearch knows no rare words and drops a query's last words first, so it is asked for the weightiest terms alone and in pairs. */
export async function askMeilisearch(
  client: Meilisearch,
  indexUid: string,
  { terms, required, filter, limit }: CandidateRequest,
): Promise<Candidates & { marker?: Marker }> {
  const probes = probesOf(terms, limit);
  const queries = probes.map(({ ids, hits }): MultiSearchQuery => ({
    indexUid,
    // Quotes make each word exact: no prefix, and no joining or splitting of words.
    q: [...new Set([...ids, ...required])]
      .slice(0, MOST_WORDS)
      .map((id) => `"${wordOf(id)}"`)
      .join(' '),
    matchingStrategy: 'all',
    filter: conditionsOf(filter),
    sort: terms.length === 0 ? ['askedAt:desc'] : undefined,
    limit: hits + 1,
  }));
  const { results } = await client.multiSearch({
    queries: [{ indexUid, filter: `id = ${MARKER_ID}` }, ...queries],
  });
  const [markers, ...lists] = results.map(({ hits }) => hits as ({ id: number } & Marker)[]);
  const threadIds = new Set(
    lists.flatMap((hits, index) => hits.slice(0, probes[index]!.hits).map(({ id }) => id)),
  );
  const isExhausted = (index: number): boolean =>
    probes[index]!.ids.length > 1 || lists[index]!.length <= probes[index]!.hits;
  return {
    threadIds: [...threadIds],
    isComplete: terms.length <= SINGLE_TERMS && probes.every((_, index) => isExhausted(index)),
    marker: markers?.[0],
  };
}

interface Probe {
  ids: number[];
  hits: number;
}

function probesOf(terms: readonly WeightedTerm[], limit: number): Probe[] {
  if (terms.length <= 1) return [{ ids: terms.map(({ id }) => id), hits: limit }];
  const singles = terms.slice(0, SINGLE_TERMS);
  if (terms.reduce((sum, { threads }) => sum + threads, 0) <= limit)
    return singles.map(({ id }) => ({ ids: [id], hits: limit }));
  const ids = terms.slice(0, PAIRED_TERMS).map(({ id }) => id);
  const groups = [
    ...ids.slice(2).map((_, index) => ids.slice(0, 3 + index)),
    ...ids.flatMap((first, index) => ids.slice(index + 1).map((second) => [first, second])),
    ...singles.map(({ id }) => [id]),
  ];
  return groups.map((group) => ({
    ids: group,
    hits: Math.ceil((HITS_PER_CANDIDATE * limit) / groups.length),
  }));
}

function conditionsOf({ seesPrivate, forumIds, isSolved, after, before }: Filter): string[] {
  return [
    `id != ${MARKER_ID}`,
    ...(seesPrivate ? [] : ['isPrivate = false']),
    ...(forumIds ? [`forumId IN [${forumIds.join()}]`] : []),
    ...(isSolved === undefined ? [] : [`isSolved = ${isSolved}`]),
    ...(after === undefined ? [] : [`askedAt >= ${after}`]),
    ...(before === undefined ? [] : [`askedAt < ${before}`]),
  ];
}

function wordOf(id: number): string {
  return tokenOf('t', id);
}
