import type { Log } from '#core/log';
import type { Settings } from '#core/settings';
import type { Store } from '#store/store';
import type { JobRunner } from './runners/runner';

/** One piece of work: it runs a job, then writes the result in one transaction with what follows from it. */
export type Task = () => Promise<void>;

/** One kind of work. What is due lives in SQLite; only what is under way lives in memory, so a crash loses nothing. */
export interface Stage {
  readonly name: string;
  /** The most tasks under way at once. */
  readonly concurrency: number;
  /**
   * Claims the next task that is due. It is asked whenever a task ends, and a few times a second.
   * A task that throws rests the whole stage for a while, and its message is shown as the pipeline's problem.
   * With `mayGather` nobody is waiting, so a stage whose work is cheaper in batches may hold back one that is not full.
   */
  take(now: number, mayGather?: boolean): Task | undefined;
  /** When the next task falls due, for a stage that needs better timing than the regular asking. */
  nextDueAt?(): number | undefined;
  /** Ends the stage's own threads, if it has any, when the scheduler stops. */
  close?(): Promise<void>;
}

export interface StageContext {
  store: Store;
  runner: JobRunner;
  settings: Settings;
  log: Log;
}
