import { z } from 'zod';
import { forumStatusSchema } from './forums';
import { indexHealthSchema } from './search';

const healthSchema = z.object({
  version: z.string(),
  state: z
    .enum(['ok', 'degraded', 'stopped'])
    .describe('`stopped` while no process does the background work.'),
  problems: z.array(z.object({ part: z.string(), message: z.string(), since: z.iso.datetime().optional() })),
  /** What is waiting: addresses of running crawls, and threads. */
  queue: z.object({ toFetch: z.int(), toLabel: z.int(), toIndex: z.int() }),
  /** Since the data folder was made. */
  done: z.object({ fetched: z.int(), labelled: z.int(), indexed: z.int() }),
  workers: z.object({ runner: z.enum(['threads', 'bullmq']).optional(), count: z.int() }),
  index: indexHealthSchema,
  model: z.object({
    version: z.string().optional(),
    /** Adaptations learned from verdicts that are in use. */
    adaptations: z.int(),
    failedThreads: z.int(),
  }),
  disk: z.object({ usedBytes: z.int(), freeBytes: z.int() }),
});
export type Health = z.output<typeof healthSchema>;

export const statusSchema = healthSchema.extend({ forums: z.array(forumStatusSchema) });
export type Status = z.output<typeof statusSchema>;

/** How often the state of the work is noted. */
export const SAMPLE_SECONDS = 15;
export const SPANS = ['hour', 'day', 'month'] as const;
export type Span = (typeof SPANS)[number];
export const spanSchema = z.object({ span: z.enum(SPANS).default('hour') });

/** One step of time. Queues and problems are at their highest in it, work is summed, and the rest is the latest. */
const sampleSchema = z.object({
  at: z.int().describe('The start of the step, in Unix milliseconds.'),
  ...healthSchema.shape.queue.shape,
  ...healthSchema.shape.done.shape,
  threads: z.int(),
  answers: z.int(),
  workers: z.int(),
  problems: z.int(),
});
export type Sample = z.output<typeof sampleSchema>;

/** A step in which nothing was running has no sample. */
export const historySchema = z.object({ stepSeconds: z.int(), samples: z.array(sampleSchema) });
export type History = z.output<typeof historySchema>;
