import { z } from 'zod';

const importOptionsSchema = z.object({
  url: z
    .url({ protocol: /^https?$/, error: 'expected an http or https address' })
    .optional()
    .describe('Where the content is from, for a file that does not say.'),
  forum: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('A name for the forum, in place of the one in the file.'),
  private: z.boolean().optional().describe('Shows the threads to admins alone.'),
});
export type ImportOptions = z.output<typeof importOptionsSchema>;

export const uploadSchema = importOptionsSchema.extend({
  name: z.string().trim().min(1).max(200).describe('The file’s name.'),
});
export type Upload = z.output<typeof uploadSchema>;

export const uploadStatusSchema = z.object({
  id: z.int(),
  name: z.string(),
  state: z.enum(['reading', 'done', 'failed']),
  /** From 0 to 1. */
  progress: z.number(),
  sentence: z.string(),
});
export type UploadStatus = z.output<typeof uploadStatusSchema>;

const EXPORT_FORMATS = ['threads', 'pairs', 'csv'] as const;

export const exportRequestSchema = z.object({
  format: z
    .enum(EXPORT_FORMATS)
    .default('threads')
    .describe('Whole threads, or question and answer pairs as JSON Lines or CSV.'),
  forum: z.array(z.string()).default([]),
  minProbability: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('For pairs: the least answer probability. Left out, all that search shows as answers.'),
});
export type ExportRequest = z.output<typeof exportRequestSchema>;
