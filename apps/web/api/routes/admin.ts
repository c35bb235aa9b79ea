import { z } from 'zod';
import { historySchema, spanSchema, statusSchema } from '#core/api/health';
import { weakQuerySchema } from '#core/api/search';
import { siteSettingsSchema } from '#core/api/site';
import { takedownQuerySchema, takedownTargetsSchema } from '#core/api/takedownSearch';
import { requireRole } from '#core/viewer';
import { defineRoute } from '../route';

/** The installation as a whole: its health, its upkeep and its settings. */
export const adminRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/status',
    role: 'admin',
    summary: 'The state of the queue, workers, index, model and each forum',
    output: statusSchema,
    handle: ({ services, viewer }) => services.health.status(viewer),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/status/history',
    role: 'admin',
    summary: 'The samples behind the health charts',
    input: spanSchema,
    output: historySchema,
    handle: ({ services, viewer, input }) => services.health.history(viewer, input.span),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/metrics',
    role: 'admin',
    summary: 'Metrics for Prometheus',
    produces: 'text/plain',
    async handle({ services, viewer }) {
      const { contentType, text } = await services.health.metrics(viewer);
      return new Response(text, { headers: { 'content-type': contentType } });
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/relabel',
    role: 'admin',
    summary: "Label every thread again in the background, or one forum's; verdicts stay",
    input: z.object({ forumId: z.int().optional() }),
    handle: ({ services, viewer, input }) => services.learning.relabel(viewer, input.forumId),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/reindex',
    role: 'admin',
    summary: 'Index every thread again in the background',
    handle: ({ services, viewer }) => services.search.reindex(viewer),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/weak-queries',
    role: 'admin',
    summary: 'The commonest searches with weak or no results',
    output: z.object({ queries: z.array(weakQuerySchema) }),
    handle: ({ services, viewer }) => ({ queries: services.search.weakQueries(viewer) }),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/takedowns',
    role: 'admin',
    summary: 'Find a thread or an author to take down, and list the latest takedowns',
    input: takedownQuerySchema,
    output: takedownTargetsSchema,
    handle: ({ services, viewer, input, origin }) => services.takedownSearch.find(viewer, input.q, origin),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/settings',
    role: 'admin',
    summary: "The site's name, logo, access and embedding",
    output: siteSettingsSchema,
    handle({ services, viewer }) {
      // The service gives them to anyone, since every page needs some of them.
      requireRole(viewer, 'admin');
      return services.site.settings();
    },
  }),
  defineRoute({
    method: 'PATCH',
    path: '/api/v1/settings',
    role: 'admin',
    summary: 'Change some of those settings',
    input: siteSettingsSchema.partial(),
    output: siteSettingsSchema,
    handle: ({ services, viewer, input }) => services.site.update(viewer, input),
  }),
];
