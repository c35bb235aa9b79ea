import { cookies } from 'next/headers';
import { z } from 'zod';
import {
  feedSchema,
  interviewRequestSchema,
  interviewSchema,
  personalDataSchema,
  personalSearchSchema,
  STANCES,
} from '#core/api/forYou';
import { searchRequestSchema } from '#core/api/search';
import { VISITOR_COOKIE } from '../../server/viewer';
import { defineRoute } from '../route';

export const forYouRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/for-you',
    role: 'visitor',
    summary: 'Threads near your interests, each with the answer that you are expected to pick',
    output: feedSchema,
    handle: ({ services, viewer }) => services.forYou.feed(viewer),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/for-you/search',
    role: 'visitor',
    summary: 'A search with the answers that you are expected to pick',
    input: searchRequestSchema,
    output: personalSearchSchema,
    handle: ({ services, viewer, input }) => services.forYou.search(viewer, input),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/for-you/question',
    role: 'visitor',
    summary: 'The quick question that would tell most about your taste; answer it with a vote',
    input: interviewRequestSchema,
    output: interviewSchema,
    handle: ({ services, viewer, input }) => services.forYou.interview(viewer, input.seen),
  }),
  defineRoute({
    method: 'PUT',
    path: '/api/v1/for-you/forums',
    role: 'visitor',
    summary: 'Raise, lower or block a forum for yourself',
    input: z.object({ name: z.string(), stance: z.enum(STANCES) }),
    remembersVisitor: true,
    handle: ({ services, viewer, input }) => services.forYou.setStance(viewer, input),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/for-you/data',
    role: 'visitor',
    summary: 'Your votes and your choices of forums',
    output: personalDataSchema,
    handle: ({ services, viewer }) => services.forYou.data(viewer),
  }),
  defineRoute({
    method: 'DELETE',
    path: '/api/v1/for-you/data',
    role: 'visitor',
    summary: 'Erase your votes and your choices of forums',
    async handle({ services, viewer }) {
      services.forYou.erase(viewer);
      if (viewer.visitorToken) (await cookies()).delete(VISITOR_COOKIE);
    },
  }),
];
