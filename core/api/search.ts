import { z } from 'zod';
import { BADGES } from '../judgment';

export const MAX_QUERY_CHARACTERS = 20_000;
export const PERIODS = ['week', 'month', 'year'] as const;

/** The parameters of `/search` and `/api/v1/search`, as they stand in the address. */
export const searchRequestSchema = z.object({
  q: z.string().max(MAX_QUERY_CHARACTERS).default(''),
  forum: z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()).max(100))
    .default([]),
  within: z.enum(PERIODS).optional(),
  solved: z.stringbool().optional(),
  /** `newest` lists the same matches by the date of their question, as a feed wants them. */
  sort: z.enum(['relevance', 'newest']).optional(),
  page: z.coerce.number().int().min(1).default(1),
  limit: z.coerce.number().int().min(1).max(100).default(10),
});
export type SearchRequest = z.output<typeof searchRequestSchema>;

/** Start and end offsets into a plain text, in UTF-16 units. */
const rangesSchema = z.array(z.tuple([z.int(), z.int()]));

const threadSummarySchema = z.object({
  threadId: z.string(),
  url: z.string(),
  title: z.string(),
  titleHighlights: rangesSchema,
  forum: z.string(),
  category: z.string().optional(),
  isSample: z.boolean(),
  /** The start of the question. */
  question: z.string(),
  askedAt: z.string().optional(),
  replyCount: z.int(),
  snippet: z.string(),
  snippetHighlights: rangesSchema,
});

export type ThreadSummary = z.output<typeof threadSummarySchema>;

export const searchResultSchema = threadSummarySchema.extend({
  postId: z.string(),
  /** The reply's place in posting order; the first reply is 1. */
  position: z.int(),
  answerUrl: z.string(),
  author: z.string(),
  answeredAt: z.string().optional(),
  answerProbability: z.number(),
  solutionProbability: z.number(),
  badge: z.enum(BADGES).optional(),
  isOutdated: z.boolean(),
  answerCount: z.int(),
  /** Near-duplicate threads that were folded into this one. */
  duplicates: z.array(z.object({ threadId: z.string(), title: z.string(), forum: z.string() })),
});
export type SearchResult = z.output<typeof searchResultSchema>;

export const searchResponseSchema = z.object({
  results: z.array(searchResultSchema),
  /** Matching threads with no answer among their replies. The snippet is from the question. */
  unanswered: z.array(threadSummarySchema),
  /** The number of matching threads with an answer. */
  total: z.int(),
  /** More threads match than were ranked, so `total` and the facets' counts are lower bounds. */
  isCapped: z.boolean(),
  page: z.int(),
  pageCount: z.int(),
  facets: z.object({
    forums: z.array(z.object({ name: z.string(), count: z.int() })),
    within: z.record(z.enum(PERIODS), z.int()),
    solved: z.int(),
  }),
  /** The query holds nothing to search for. */
  isEmpty: z.boolean(),
  /** The best matches lack much of the query. */
  isWeak: z.boolean(),
  didYouMean: z.string().optional(),
  /** Sentences for the searcher, such as an operator that could not be read. */
  notices: z.array(z.string()),
});
export type SearchResponse = z.output<typeof searchResponseSchema>;

export const suggestionsSchema = z.object({
  /** The query with its last word completed. */
  queries: z.array(z.string()),
  threads: z.array(z.object({ threadId: z.string(), title: z.string(), forum: z.string() })),
});
export type Suggestions = z.output<typeof suggestionsSchema>;

/** What the front page shows. */
export const overviewSchema = z.object({
  forums: z.array(z.object({ name: z.string(), isSample: z.boolean(), threads: z.int(), answers: z.int() })),
  recent: z.array(searchResultSchema),
});
export type Overview = z.output<typeof overviewSchema>;

export const indexHealthSchema = z.object({
  engine: z.enum(['sqlite', 'meilisearch']),
  version: z.string().optional(),
  /** The threads that the engine holds. */
  documents: z.int(),
  /** The threads that it has yet to take in. */
  pending: z.int(),
  problem: z.string().optional(),
});
export type IndexHealth = z.output<typeof indexHealthSchema>;

/** A search that found little or nothing, kept without who asked. */
export const weakQuerySchema = z.object({
  query: z.string(),
  times: z.int(),
  /** How many results it had the last time. */
  results: z.int(),
  lastDay: z.iso.date(),
});
export type WeakQuery = z.output<typeof weakQuerySchema>;
