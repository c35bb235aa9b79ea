import { fromFailure, type Failure } from '#core/errors';
import type { JobInput, JobName, JobOutput } from '../jobs';

/** Bytes too large to travel with every job, named by their hash. */
export interface Blob {
  version: string;
  bytes: Uint8Array;
}

export interface RunnerHealth {
  kind: 'threads' | 'bullmq';
  workers: number;
  /** Jobs handed over whose result has not come back. */
  outstanding: number;
  problem?: string;
}

export interface JobRunner {
  /** Resolves with the job's result, or rejects with its error. A job may run more than once. */
  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    blobs?: readonly Blob[],
  ): Promise<JobOutput<Name>>;
  health(): Promise<RunnerHealth>;
  /** Rejects the jobs that are still outstanding. */
  close(): Promise<void>;
}

export type Outcome = { output: unknown } | { failure: Failure };

export function outputOf<Output>(outcome: Outcome): Output {
  if ('failure' in outcome) throw fromFailure(outcome.failure);
  return outcome.output as Output;
}
