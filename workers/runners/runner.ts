import { fromFailure, type Failure } from '#core/errors';
import type { JobInput, JobName, JobOutput } from '../jobs';

/** A crawl job mostly waits for its forum and every other job fills a core, so the two kinds run apart. */
export const LANES = ['network', 'model'] as const;
export type Lane = (typeof LANES)[number];

export function laneOf(name: string): Lane {
  return name.startsWith('crawl') ? 'network' : 'model';
}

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
  readonly isClosed: boolean;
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
