import { crawlPages, probeForum } from './crawlJobs';
import { adaptModel, explainReply, labelThreads } from './modelJobs';
import { encodeTexts, retrainPreferences } from './preferenceJobs';

export interface JobContext {
  /** The bytes that were handed to the runner under this version, such as a model's weights. */
  blob(version: string): Promise<Uint8Array>;
}

/** Each job is a function from JSON data to JSON data that knows no queue and no database. It imports its own code when first run. */
export const JOBS = {
  label: labelThreads,
  explain: explainReply,
  adapt: adaptModel,
  encode: encodeTexts,
  retrainPreferences,
  crawl: crawlPages,
  crawlProbe: probeForum,
} satisfies Record<string, (input: never, context: JobContext) => Promise<unknown>>;

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
