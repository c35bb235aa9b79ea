import { z } from 'zod';
import {
  overviewSchema,
  searchRequestSchema,
  searchResponseSchema,
  suggestionsSchema,
} from '#core/api/search';
import { atomFeed } from '../../text/atomFeed';
import { defineRoute } from '../route';

const FEED_ENTRIES = 30;
const typedSchema = searchRequestSchema.pick({ q: true });

export const searchRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/search',
    role: 'visitor',
    summary: 'Search for answers: one result a thread, with its best reply',
    input: searchRequestSchema,
    output: searchResponseSchema,
    handle: ({ services, viewer, input }) => services.search.search(viewer, input),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/search.atom',
    role: 'visitor',
    summary: 'The newest answers to a query as an Atom feed',
    input: searchRequestSchema.omit({ sort: true, page: true, limit: true }),
    produces: 'application/atom+xml',
    async handle({ services, viewer, input, origin }) {
      const request = { ...input, sort: 'newest' as const, page: 1, limit: FEED_ENTRIES };
      const { results } = await services.search.search(viewer, request);
      const feed = atomFeed({ siteName: services.site.settings().name, origin, request: input, results });
      return new Response(feed, { headers: { 'content-type': 'application/atom+xml; charset=utf-8' } });
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/suggestions',
    role: 'visitor',
    summary: 'Completions and threads for a query that is still being typed',
    input: typedSchema,
    output: suggestionsSchema,
    handle: ({ services, viewer, input }) => services.search.suggest(viewer, input.q),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/suggestions/opensearch',
    role: 'visitor',
    summary: "Completions in the form that a browser's address bar reads",
    input: typedSchema,
    output: z.tuple([z.string(), z.array(z.string())]),
    handle: async ({ services, viewer, input }): Promise<[string, string[]]> => [
      input.q,
      (await services.search.suggest(viewer, input.q)).queries,
    ],
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/overview',
    role: 'visitor',
    summary: 'The forums that can be searched, and their latest answers',
    output: overviewSchema,
    handle: ({ services, viewer }) => services.search.overview(viewer),
  }),
];
