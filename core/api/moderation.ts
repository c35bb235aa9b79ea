import { z } from 'zod';
import { KINDS, VERDICTS } from '../thread';
import { postViewSchema } from './thread';

/** About twenty minutes' work at twenty seconds a post. */
const BATCH_SIZE = 60;
const MOST_POSTS = 200;

const postReferenceSchema = z.object({ threadId: z.string(), postId: z.string() });
export type PostReference = z.output<typeof postReferenceSchema>;

const verdictOrNone = z.enum([...VERDICTS, 'none']);
export type VerdictOrNone = z.output<typeof verdictOrNone>;

const judgedPostSchema = postReferenceSchema.extend({
  seen: verdictOrNone
    .default('none')
    .describe('The verdict that the post had when you read it. If it has another now, yours is refused.'),
});
export type JudgedPost = z.output<typeof judgedPostSchema>;

export const verdictRequestSchema = judgedPostSchema.extend({
  verdict: verdictOrNone.describe('`none` takes the verdict away.'),
});
export const bulkVerdictRequestSchema = z.object({
  posts: z.array(judgedPostSchema).min(1).max(MOST_POSTS),
  verdict: verdictOrNone,
});
export const skipRequestSchema = z.object({ posts: z.array(postReferenceSchema).min(1).max(MOST_POSTS) });

/** What `undo` takes. */
export const actionsSchema = z.object({ actionIds: z.array(z.int()).max(MOST_POSTS) });
export type Actions = z.output<typeof actionsSchema>;

export const bulkOutcomeSchema = actionsSchema.extend({
  /** Posts that were left as they are, with the verdict that each has now. */
  refused: z.array(postReferenceSchema.extend({ message: z.string(), verdict: verdictOrNone })),
});
export type BulkOutcome = z.output<typeof bulkOutcomeSchema>;

const percent = z.number().min(0).max(100);

export const reviewRequestSchema = z.object({
  forum: z.string().optional(),
  kind: z.enum(KINDS).optional(),
  minScore: percent.default(0).describe('The least answer probability, in percent.'),
  maxScore: percent.default(100),
  limit: z.int().min(1).max(MOST_POSTS).default(BATCH_SIZE),
});
export type ReviewRequest = z.output<typeof reviewRequestSchema>;

const REVIEW_REASONS = ['reported', 'edited', 'disagreement', 'borderline', 'most-shown'] as const;
export type ReviewReason = (typeof REVIEW_REASONS)[number];

const reviewItemSchema = postReferenceSchema.extend({
  reason: z.enum(REVIEW_REASONS),
  reports: z.int(),
  /** How often its thread was a search result. */
  shown: z.int(),
  /** The model's answer probability, whatever else has judged the post. */
  score: z.number().optional(),
  title: z.string(),
  forum: z.string(),
  replyCount: z.int(),
  /** In posting order: the question, what the post refers to, its neighbours, and the post itself. */
  posts: z.array(postViewSchema),
});
export type ReviewItem = z.output<typeof reviewItemSchema>;

export const reviewBatchSchema = z.object({ items: z.array(reviewItemSchema), forums: z.array(z.string()) });
export type ReviewBatch = z.output<typeof reviewBatchSchema>;

export const pageRequestSchema = z.object({
  before: z.int().optional().describe('The `next` of the page before.'),
});

export const verdictListSchema = z.object({
  verdicts: z.array(postReferenceSchema.extend({ verdict: z.enum(VERDICTS), isStale: z.boolean() })),
  next: z.int().optional(),
});
export type VerdictList = z.output<typeof verdictListSchema>;

export const auditPageSchema = z.object({
  actions: z.array(
    z.object({
      id: z.int(),
      at: z.string(),
      actor: z.string(),
      action: z.string(),
      summary: z.string(),
      /** Absent once the thread is gone, or if the viewer may not read it. */
      about: z
        .object({
          threadId: z.string(),
          title: z.string(),
          postId: z.string().optional(),
          author: z.string().optional(),
        })
        .optional(),
      canUndo: z.boolean(),
      isUndone: z.boolean(),
    }),
  ),
  next: z.int().optional(),
});
export type AuditPage = z.output<typeof auditPageSchema>;

export const hideThreadSchema = z.object({ threadId: z.string(), isHidden: z.boolean() });
export const hideAuthorSchema = postReferenceSchema.extend({ isHidden: z.boolean() });

export const hiddenListSchema = z.object({
  threads: z.array(z.object({ threadId: z.string(), title: z.string(), forum: z.string() })),
  /** Each with one of their posts. */
  authors: z.array(postReferenceSchema.extend({ author: z.string(), forum: z.string() })),
});
export type HiddenList = z.output<typeof hiddenListSchema>;

export const takedownSchema = z.object({
  scope: z
    .enum(['thread', 'post', 'author'])
    .describe('`author` is everything by the post’s author on its forum.'),
  threadId: z.string(),
  postId: z.string().optional(),
});
export type Takedown = z.output<typeof takedownSchema>;
