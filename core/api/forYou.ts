import { z } from 'zod';
import { searchResponseSchema, searchResultSchema } from './search';

export const QUICK_QUESTIONS = 5;
export const STANCES = ['raise', 'normal', 'lower', 'block'] as const;
export type Stance = (typeof STANCES)[number];

const personalResultSchema = searchResultSchema.extend({
  /** One sentence on why this answer is shown. */
  reason: z.string(),
  /** It is another answer than everyone else is shown. */
  isPersonal: z.boolean(),
  /** Why the thread is listed, where no search asked for it. */
  source: z.string().optional(),
  stance: z.enum(STANCES),
});
export type PersonalResult = z.output<typeof personalResultSchema>;

const forumStanceSchema = z.object({ name: z.string(), stance: z.enum(STANCES) });
export type ForumStance = z.output<typeof forumStanceSchema>;

export const feedSchema = z.object({
  results: z.array(personalResultSchema),
  /** The votes that chose between several answers. With none, each thread shows its usual answer. */
  picks: z.int(),
  /** What those votes favour, such as "with commands or code". */
  tastes: z.array(z.string()),
  forums: z.array(forumStanceSchema),
});
export type Feed = z.output<typeof feedSchema>;

export const personalSearchSchema = searchResponseSchema.extend(feedSchema.shape);
export type PersonalSearch = z.output<typeof personalSearchSchema>;

const quickQuestionSchema = z.object({
  threadId: z.string(),
  title: z.string(),
  forum: z.string(),
  /** The start of the question. */
  question: z.string(),
  answers: z.array(z.object({ postId: z.string(), text: z.string() })),
});
export type QuickQuestion = z.output<typeof quickQuestionSchema>;

/** `seen` lists the threads that have been answered or skipped in this round. */
export const interviewRequestSchema = z.object({ seen: z.array(z.int()).max(100).default([]) });

export const interviewSchema = z.object({
  /** Absent when no suitable thread is left. */
  next: quickQuestionSchema.optional(),
  forums: z.array(forumStanceSchema),
});
export type Interview = z.output<typeof interviewSchema>;

/** All that For you keeps about one person. */
export const personalDataSchema = z.object({
  votes: z.array(
    z.object({
      threadId: z.string(),
      postId: z.string(),
      votedAt: z.string(),
      isQuickAnswer: z.boolean(),
      /** Absent when the viewer may no longer read the thread. */
      title: z.string().optional(),
      url: z.string().optional(),
    }),
  ),
  forums: z.array(forumStanceSchema),
});
export type PersonalData = z.output<typeof personalDataSchema>;
