import { toFailure, type Failure } from '#core/errors';
import type { Log } from '#core/log';
import type { Stage } from './stage';

/** How soon work that another process added is noticed. */
const POLL_MS = 200;
/** How long after its last task a stage may let a trickle of work gather. */
const GATHER_MS = 1000;
const FIRST_REST_MS = 500;
const LONGEST_REST_MS = 10_000;

export interface Problem extends Failure {
  stage: string;
  since: number;
}

interface StageState {
  stage: Stage;
  running: number;
  failures: number;
  restUntil: number;
  gatherUntil: number;
  problem?: Problem;
}

/** Keeps each stage supplied with as many tasks as it may run, and rests one that fails. */
export class Scheduler {
  readonly #states: StageState[];
  readonly #tasks = new Set<Promise<void>>();
  readonly #log: Log;
  #timer?: NodeJS.Timeout;
  #isAwake = false;
  #isStopped = false;

  constructor(stages: readonly Stage[], log: Log) {
    this.#states = stages.map((stage) => ({ stage, running: 0, failures: 0, restUntil: 0, gatherUntil: 0 }));
    this.#log = log;
    this.#look();
  }

  get problems(): Problem[] {
    return this.#states.flatMap(({ problem }) => problem ?? []);
  }

  /** Starts what is due now, not at the next poll, and however small the batch. */
  wake(): void {
    for (const state of this.#states) state.gatherUntil = 0;
    this.#look();
  }

  #look(): void {
    if (this.#isAwake) return;
    this.#isAwake = true;
    setImmediate(() => {
      this.#isAwake = false;
      this.#dispatch();
    });
  }

  /** Starts no more tasks, and resolves when those under way have ended. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    for (const { stage } of this.#states) await stage.close?.();
    await Promise.all(this.#tasks);
  }

  #dispatch(): void {
    if (this.#isStopped) return;
    let wakeAt = Date.now() + POLL_MS;
    for (const state of this.#states) {
      if (Date.now() < state.restUntil) continue;
      try {
        this.#fill(state);
        if (state.running < state.stage.concurrency)
          wakeAt = Math.min(wakeAt, state.stage.nextDueAt?.() ?? wakeAt);
      } catch (error) {
        this.#rest(state, error);
      }
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#dispatch(), Math.max(1, wakeAt - Date.now()));
  }

  #fill(state: StageState): void {
    while (state.running < state.stage.concurrency) {
      const now = Date.now();
      const task = state.stage.take(now, !state.problem && now < state.gatherUntil);
      if (!task) {
        // Whatever failed has been withdrawn, or done by other means.
        if (state.running === 0) state.problem = undefined;
        return;
      }
      state.running++;
      state.gatherUntil = now + GATHER_MS;
      const running: Promise<void> = task()
        .then(
          () => void Object.assign(state, { failures: 0, problem: undefined }),
          (error: unknown) => this.#rest(state, error),
        )
        .finally(() => {
          state.running--;
          this.#tasks.delete(running);
          this.#look();
        });
      this.#tasks.add(running);
    }
  }

  #rest(state: StageState, error: unknown): void {
    // Stopping rejects the jobs under way. They are still due, and run at the next start.
    if (this.#isStopped) return;
    const problem = {
      stage: state.stage.name,
      ...toFailure(error),
      since: state.problem?.since ?? Date.now(),
    };
    if (problem.message !== state.problem?.message) {
      this.#log.warn(
        { stage: problem.stage, cause: problem.message },
        'A stage failed and will be tried again',
      );
    }
    this.#log.debug({ err: error }, 'The failure in full');
    state.problem = problem;
    state.restUntil = Date.now() + Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** state.failures++);
  }
}
