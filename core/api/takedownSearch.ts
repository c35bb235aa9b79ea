import { z } from 'zod';

export const takedownQuerySchema = z.object({
  q: z
    .string()
    .trim()
    .max(2000)
    .default('')
    .describe("A thread's address, here or on its forum, or an author's name."),
});

/** What a request for removal may be about, with the ids that a takedown takes. */
export const takedownTargetsSchema = z.object({
  threads: z.array(z.object({ threadId: z.string(), title: z.string(), forum: z.string(), posts: z.int() })),
  /** Each with one of their posts. */
  authors: z.array(
    z.object({
      author: z.string(),
      forum: z.string(),
      posts: z.int(),
      threadId: z.string(),
      postId: z.string(),
    }),
  ),
  /** The latest takedowns. */
  done: z.array(z.object({ at: z.iso.datetime(), actor: z.string(), summary: z.string() })),
});
export type TakedownTargets = z.output<typeof takedownTargetsSchema>;
