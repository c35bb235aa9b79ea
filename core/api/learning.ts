import { z } from 'zod';

const ADAPTER_STATES = ['live', 'not-better', 'rolled-back'] as const;
/** Of several live ones for a forum the newest labels, so that rolling it back returns to the one before. */
export type AdapterState = (typeof ADAPTER_STATES)[number];

const figuresSchema = z.object({ accuracy: z.number(), logLoss: z.number() });

/** What was learned from verdicts at one press of the button. */
export const adaptationSchema = z.object({
  id: z.int(),
  /** Absent for all forums. */
  forum: z.string().optional(),
  createdAt: z.iso.datetime(),
  /** `replaced` by a newer one, or `outgrown` when the model that it was made for is no longer in use. */
  state: z.enum([...ADAPTER_STATES, 'replaced', 'outgrown']),
  verdicts: z.int(),
  /** Old and new, on verdicts that were kept out of the training. */
  before: figuresSchema,
  after: figuresSchema,
});
export type AdaptationView = z.output<typeof adaptationSchema>;

export const learningStatusSchema = z.object({
  model: z.string(),
  /** The verdicts that can be learned from, by forum. */
  forums: z.array(z.object({ name: z.string(), verdicts: z.int() })),
  adaptations: z.array(adaptationSchema),
  /** Threads that wait for the model. */
  labelling: z.int(),
});
export type LearningStatus = z.output<typeof learningStatusSchema>;

export const learnRequestSchema = z.object({
  forum: z.string().optional().describe('A forum’s name. Left out, all forums.'),
});
