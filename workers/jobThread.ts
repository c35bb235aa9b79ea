import { toFailure } from '#core/errors';
import { JOBS, type JobContext, type JobName } from './jobs';
import type { Blob, Outcome } from './runners/runner';

export interface ThreadJob {
  name: JobName;
  input: unknown;
  blobs: readonly Blob[];
}

/** The entry of a worker thread. */
export default async function runJob({ name, input, blobs }: ThreadJob): Promise<Outcome> {
  const context: JobContext = {
    blob(version) {
      const blob = blobs.find((candidate) => candidate.version === version);
      // A copy, since libraries refuse shared memory.
      return blob
        ? Promise.resolve(blob.bytes.slice())
        : Promise.reject(new Error(`No blob ${version} came with the job.`));
    },
  };
  try {
    const job: (input: never, context: JobContext) => Promise<unknown> = JOBS[name];
    return { output: await job(input as never, context) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}
