import { z } from 'zod';
import { explanationSchema, threadViewSchema } from '#core/api/thread';
import { defineRoute } from '../route';

const threadSchema = z.object({ threadId: z.string() });
const postSchema = threadSchema.extend({ postId: z.string() });

export const threadRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/threads',
    role: 'visitor',
    summary: 'The thread at an address on one of the forums, fetched first if it is not stored',
    input: z.object({ url: z.url({ protocol: /^https?$/ }) }),
    output: threadViewSchema,
    async handle({ services, viewer, input }) {
      return services.threads.read(viewer, await services.forums.readByAddress(viewer, input.url));
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/threads/{threadId}',
    role: 'visitor',
    summary: 'A thread, with the fix and the answers first',
    input: threadSchema,
    output: threadViewSchema,
    handle: ({ services, viewer, input }) => services.threads.read(viewer, input.threadId),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/threads/{threadId}/explanation',
    role: 'visitor',
    summary: 'Why a reply was judged as it was',
    input: postSchema,
    output: explanationSchema,
    handle: ({ services, viewer, input }) => services.threads.explain(viewer, input.threadId, input.postId),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/votes',
    role: 'visitor',
    summary: 'Say that a reply helped, or take that back',
    input: postSchema.extend({ helped: z.boolean(), isQuickAnswer: z.boolean().optional() }),
    remembersVisitor: true,
    handle: ({ services, viewer, input }) => services.votes.vote(viewer, input),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/reports',
    role: 'visitor',
    summary: 'Tell the moderators that a reply is mislabelled',
    input: postSchema,
    remembersVisitor: true,
    handle: ({ services, viewer, input }) => services.feedback.report(viewer, input),
  }),
];
