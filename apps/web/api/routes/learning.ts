import { z } from 'zod';
import { adaptationSchema, learningStatusSchema, learnRequestSchema } from '#core/api/learning';
import { defineRoute } from '../route';

export const learningRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/learning',
    role: 'moderator',
    summary: 'The model, the verdicts that it can learn from, and what it has learned',
    output: learningStatusSchema,
    handle: ({ services, viewer }) => services.learning.status(viewer),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/learning',
    role: 'moderator',
    summary: 'Adapt the model to the verdicts; it goes live only if it is better',
    input: learnRequestSchema,
    output: adaptationSchema,
    handle: ({ services, viewer, input }) => services.learning.learn(viewer, input.forum),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/learning/{adaptationId}/rollback',
    role: 'moderator',
    summary: 'Return to the model before an adaptation',
    input: z.object({ adaptationId: z.int() }),
    output: adaptationSchema,
    handle: ({ services, viewer, input }) => services.learning.rollBack(viewer, input.adaptationId),
  }),
];
