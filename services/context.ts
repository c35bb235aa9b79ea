import type { Log } from '#core/log';
import type { Settings } from '#core/settings';
import type { Store } from '#store/store';
import type { JobRunner } from '#workers/runners/runner';

/** The background work of one data folder, whether this process does it or another holds the lease. */
export interface PipelineHandle {
  /** This process's own worker threads, for a job that a person is waiting on. */
  readonly local: JobRunner;
  /** Tells the scheduler that there is new work. */
  wake(): void;
  /** Waits, for a few seconds at most, until these threads are labelled and the index agrees with the record on them. */
  settle(threadIds: readonly number[]): Promise<void>;
}

/** What every service is built from. A service is `createXService(context)`, and each of its methods takes the viewer first. */
export interface ServiceContext {
  settings: Settings;
  store: Store;
  log: Log;
  pipeline: PipelineHandle;
}
