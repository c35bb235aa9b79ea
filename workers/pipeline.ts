import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { toFailure } from '#core/errors';
import type { Log } from '#core/log';
import { packagePath } from '#core/paths';
import type { Settings } from '#core/settings';
import { THREAD_LIMITS } from '#core/threadLimits';
import { tryLease } from '#store/lease';
import { installationId, readMeta, writeMeta } from '#store/meta';
import { isQueued } from '#store/queues';
import type { Store } from '#store/store';
import { REPORT_KEY, type PipelineReport } from './pipelineReport';
import type { JobRunner } from './runners/runner';
import { ThreadRunner } from './runners/threadRunner';
import { Scheduler } from './scheduler';
import { checkDependencies, createStages, type StageChoice } from './stages';

const LEASE_POLL_MS = 200;
export const REPORT_MS = 500;
const SETTLE_POLL_MS = 10;
const SETTLE_TIMEOUT_MS = 5000;

export interface ThreadSetup {
  settings: Settings;
  choice: StageChoice;
}
export type ThreadOrder = 'wake' | 'stop';

/** The background work of a data folder. It waits for the lease, and does the work for as long as it holds it. */
export class Pipeline {
  /** This process's own worker threads, for a job that a person is waiting on. */
  readonly local: JobRunner = new ThreadRunner();
  readonly #stopping = new AbortController();
  #scheduler?: Scheduler;
  #thread?: Worker;
  #running?: Promise<void>;
  /** The report while this process holds the lease. With a full disk it cannot be stored. */
  #report?: PipelineReport;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  /** Fails at once if Redis, Meilisearch or the model is out of reach. */
  async start(choice: StageChoice): Promise<void> {
    await checkDependencies(this.settings);
    if (choice.onOwnThread) this.#running = this.#runOnThread(choice);
    else this.run(choice);
  }

  /** Starts on this thread, with no checks. */
  run(choice: StageChoice): void {
    this.#running = this.#runUntilStopped(choice);
  }

  /** Tells the scheduler that there is new work, which somebody is waiting for. */
  wake(): void {
    this.#scheduler?.wake();
    this.#thread?.postMessage('wake' satisfies ThreadOrder);
  }

  /** Waits, for a few seconds at most, until these threads are labelled and the index agrees with the record on them. */
  async settle(threadIds: readonly number[]): Promise<void> {
    const deadline = Date.now() + SETTLE_TIMEOUT_MS;
    // Search reads each result from the record, so it is right about removals even while the index is behind.
    while (Date.now() < deadline && !this.#stopping.signal.aborted && isQueued(this.store, threadIds)) {
      this.wake();
      await sleep(SETTLE_POLL_MS);
    }
  }

  /** Nothing while no process is scheduling. */
  report(): PipelineReport | undefined {
    if (this.#report) return this.#report;
    const lease = this.#running ? undefined : tryLease(this.store.folder);
    lease?.release();
    return lease ? undefined : readMeta(this.store, REPORT_KEY);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#thread?.postMessage('stop' satisfies ThreadOrder);
    await this.#running;
    await this.local.close();
  }

  async #runOnThread(choice: StageChoice): Promise<void> {
    this.#thread = new Worker(packagePath('dist/pipelineThread.js'), {
      workerData: { settings: this.settings, choice } satisfies ThreadSetup,
      resourceLimits: THREAD_LIMITS,
    }).on('message', (report?: PipelineReport) => (this.#report = report));
    await once(this.#thread, 'exit');
  }

  async #runUntilStopped(choice: StageChoice): Promise<void> {
    do {
      const lease = tryLease(this.store.folder);
      try {
        if (lease) await this.#schedule(choice);
        else this.#report = undefined;
      } catch (error) {
        const problem = {
          stage: 'scheduler',
          ...toFailure(error),
          since: this.#report?.problems[0]?.since ?? Date.now(),
        };
        this.#report = {
          runner: { kind: this.settings.redisUrl ? 'bullmq' : 'threads', workers: 0 },
          problems: [problem],
        };
        this.log.warn({ cause: problem.message }, 'The scheduler failed and will start again');
        await this.#pause(SETTLE_TIMEOUT_MS);
      } finally {
        lease?.release();
      }
    } while (await this.#pause(LEASE_POLL_MS));
  }

  async #schedule(choice: StageChoice): Promise<void> {
    const { store, settings, log } = this;
    writeMeta(store, REPORT_KEY, undefined);
    const runner = await this.#openRunner();
    try {
      this.#scheduler = new Scheduler(await createStages({ store, runner, settings, log }, choice), log);
      do await this.#publishReport(runner, this.#scheduler);
      while (await this.#pause(REPORT_MS));
    } finally {
      const stopped = this.#scheduler?.stop();
      this.#scheduler = undefined;
      if (runner !== this.local || this.#stopping.signal.aborted) await runner.close();
      await stopped;
    }
  }

  async #openRunner(): Promise<JobRunner> {
    if (!this.settings.redisUrl) return this.local;
    const { BullRunner } = await import('./runners/bullRunner');
    return BullRunner.connect(this.settings.redisUrl, installationId(this.store));
  }

  async #publishReport(runner: JobRunner, scheduler: Scheduler): Promise<void> {
    const { kind, workers, problem } = await runner.health();
    const before = this.#report;
    const since = before?.problems.find(({ message }) => message === problem)?.since ?? Date.now();
    const report: PipelineReport = {
      runner: { kind, workers },
      problems: [...(problem ? [{ stage: 'queue', message: problem, since }] : []), ...scheduler.problems],
    };
    this.#report = report;
    if (JSON.stringify(report) !== JSON.stringify(before)) writeMeta(this.store, REPORT_KEY, report);
  }

  /** False once the pipeline is stopping. */
  #pause(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.#stopping.signal }).catch(() => false);
  }
}
