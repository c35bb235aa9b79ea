import { z } from 'zod';
import { BADGES, JUDGES } from '../judgment';
import { KINDS, VERDICTS } from '../thread';

export const postViewSchema = z.object({
  id: z.string(),
  /** Its place in posting order; the question is 0. */
  position: z.int(),
  author: z.string(),
  isAsker: z.boolean(),
  createdAt: z.string().optional(),
  /** The post on its forum, else the thread. */
  url: z.string(),
  text: z.string(),
  /** Cleaned HTML with the quotes in it. Without it, show `quotes` and `text`. */
  html: z.string().optional(),
  quotes: z.array(z.object({ author: z.string().optional(), text: z.string() })),
  /** The ids of the posts that it replies to or quotes. */
  refersTo: z.array(z.string()),
  isAnswer: z.boolean(),
  answerProbability: z.number(),
  solutionProbability: z.number(),
  kind: z.enum(KINDS),
  judge: z.enum(JUDGES),
  badge: z.enum(BADGES).optional(),
  isOutdated: z.boolean(),
  /** For moderators only. */
  moderation: z
    .object({ verdict: z.enum(VERDICTS).optional(), isHidden: z.boolean(), isAuthorHidden: z.boolean() })
    .optional(),
});
export type PostView = z.output<typeof postViewSchema>;

export const threadViewSchema = z.object({
  threadId: z.string(),
  url: z.string(),
  forum: z.string(),
  title: z.string(),
  category: z.string().optional(),
  tags: z.array(z.string()),
  isSample: z.boolean(),
  isEnglish: z.boolean(),
  audience: z.enum(['everyone', 'moderators', 'admins']),
  isHidden: z.boolean(),
  question: postViewSchema,
  /** The pinned fix, then answers by probability, then non-answers in posting order. */
  replies: z.array(postViewSchema),
  pinnedId: z.string().optional(),
  /** The reply that says the pinned fix worked. */
  confirmationId: z.string().optional(),
  related: z.array(
    z.object({ threadId: z.string(), title: z.string(), forum: z.string(), answerCount: z.int() }),
  ),
});
export type ThreadView = z.output<typeof threadViewSchema>;

/** Why a reply was judged as it was. */
export const explanationSchema = z.object({
  /** One sentence on whose word decided. */
  summary: z.string(),
  /** What moved the model, strongest first. `effect` is the change in answer probability. */
  reasons: z.array(z.object({ text: z.string(), phrase: z.string().optional(), effect: z.number() })),
});
export type Explanation = z.output<typeof explanationSchema>;
