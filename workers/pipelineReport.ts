import type { RunnerHealth } from './runners/runner';
import type { Problem } from './scheduler';

export const REPORT_KEY = 'pipeline';

/** What the lease holder tells the other processes. */
export interface PipelineReport {
  runner: Omit<RunnerHealth, 'outstanding' | 'problem'>;
  problems: Problem[];
}
