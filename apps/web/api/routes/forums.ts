import { z } from 'zod';
import {
  boardSchema,
  CRAWL_ACTIONS,
  credentialSchema,
  forumChangesSchema,
  forumStatusSchema,
  newForumSchema,
  previewSchema,
  type ForumChanges,
} from '#core/api/forums';
import { CRAWL_STATES } from '#core/crawl';
import { parseInput } from '../../server/problems';
import { defineRoute } from '../route';

const forumIdSchema = z.object({ forumId: z.int() });

/** A form's fields are flat text, so a credential comes as two of them. */
const formFields = {
  credential: z
    .string()
    .nullable()
    .optional()
    .describe("The value of a header to send to the forum's origin, such as your cookie. Null removes it."),
  credentialHeader: z.string().optional().describe("That header's name. By default, `Cookie`."),
  openBoards: z
    .array(z.string().trim().max(300))
    .max(1000)
    .optional()
    .describe('The boards whose threads everyone may see although they were fetched with the credential.'),
};
const newForumInput = newForumSchema.extend(formFields);

function withCredential<Input extends { credential?: string | null; credentialHeader?: string }>({
  credential: value,
  credentialHeader: header = 'cookie',
  ...rest
}: Input): Omit<Input, 'credential' | 'credentialHeader'> & Pick<ForumChanges, 'credential'> {
  if (value === undefined) return rest;
  const credential =
    value === null ? null : /^cookie$/i.test(header.trim()) ? { cookie: value } : { header, value };
  return { ...rest, ...parseInput(z.object({ credential: credentialSchema.nullable() }), { credential }) };
}

export const forumRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/forums',
    role: 'admin',
    summary: 'Every forum, with its progress and outcomes',
    output: z.object({ forums: z.array(forumStatusSchema) }),
    handle: ({ services, viewer }) => ({ forums: services.forums.list(viewer) }),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/forums',
    role: 'admin',
    summary: 'Add a forum, a board or a thread by its address, and start crawling',
    input: newForumInput,
    output: forumStatusSchema,
    async handle({ services: { forums }, viewer, input }) {
      const { forumId } = await forums.add(viewer, withCredential(input));
      return forums.status(viewer, forumId);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/forums/preview',
    role: 'admin',
    summary: 'The engine, robots.txt and a labelled sample thread of an address; nothing is stored',
    input: newForumInput,
    output: previewSchema,
    handle: ({ services, viewer, input }) => services.forums.preview(viewer, withCredential(input)),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/forums/{forumId}',
    role: 'admin',
    summary: 'One forum, with its progress and outcomes',
    input: forumIdSchema,
    output: forumStatusSchema,
    handle: ({ services, viewer, input }) => services.forums.status(viewer, input.forumId),
  }),
  defineRoute({
    method: 'PATCH',
    path: '/api/v1/forums/{forumId}',
    role: 'admin',
    summary: "Change a forum's limits, schedule, boards, engine, weight or credential",
    input: forumChangesSchema.extend({ ...forumIdSchema.shape, ...formFields }),
    output: forumStatusSchema,
    handle: ({ services, viewer, input: { forumId, ...changes } }) =>
      services.forums.update(viewer, forumId, withCredential(changes)),
  }),
  defineRoute({
    method: 'DELETE',
    path: '/api/v1/forums/{forumId}',
    role: 'admin',
    summary: 'Remove a forum with all its threads',
    input: forumIdSchema,
    handle: ({ services, viewer, input }) => services.forums.remove(viewer, input.forumId),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/forums/{forumId}/boards',
    role: 'admin',
    summary: "A forum's boards, and which are left out or open",
    input: forumIdSchema,
    output: z.object({ boards: z.array(boardSchema) }),
    handle: ({ services, viewer, input }) => ({ boards: services.forums.boards(viewer, input.forumId) }),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/crawls',
    role: 'admin',
    summary: 'The forums that have a crawl, or those whose crawl is in one state',
    input: z.object({ state: z.enum(CRAWL_STATES).optional() }),
    output: z.object({ crawls: z.array(forumStatusSchema) }),
    handle: ({ services, viewer, input }) => ({
      crawls: services.forums
        .list(viewer)
        .filter(({ crawl, state }) => crawl && state === (input.state ?? state)),
    }),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/crawls',
    role: 'admin',
    summary:
      'Recrawl a forum now; or pause, resume or cancel its crawl, retry its failures or check its old threads',
    input: forumIdSchema.extend({ action: z.enum(CRAWL_ACTIONS).default('recrawl') }),
    output: forumStatusSchema,
    handle: ({ services, viewer, input }) => services.forums.control(viewer, input.forumId, input.action),
  }),
];
