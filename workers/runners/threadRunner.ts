import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { Piscina } from 'piscina';
import { packagePath } from '#core/paths';
import { BUSY_THREAD_LIMITS, THREAD_LIMITS } from '#core/threadLimits';
import type { JobInput, JobName, JobOutput } from '../jobs';
import type { ThreadJob } from '../jobThread';
import {
  laneOf,
  outputOf,
  type Lane,
  type Blob,
  type JobRunner,
  type Outcome,
  type RunnerHealth,
} from './runner';

// The threads keep the cores busy already, and helpers for each one's quick collections only spin beside them.
setFlagsFromString('--no-parallel-scavenge');

const MOST_THREADS = 4;
const FETCHES_PER_THREAD = 256;
const IDLE_TIMEOUT_MS = 60_000;

/** Runs jobs on worker threads of this process, started when first needed. */
export class ThreadRunner implements JobRunner {
  readonly #pools = new Map<Lane, Piscina<ThreadJob, Outcome>>();
  readonly #shared = new WeakMap<Uint8Array, Uint8Array>();
  #outstanding = 0;
  isClosed = false;

  async run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    blobs: readonly Blob[] = [],
  ): Promise<JobOutput<Name>> {
    if (this.isClosed) throw new Error('The job runner is closed.');
    const pool = this.#pool(laneOf(name));
    this.#outstanding++;
    try {
      return outputOf(await pool.run({ name, input, blobs: blobs.map((blob) => this.#share(blob)) }));
    } finally {
      this.#outstanding--;
    }
  }

  health(): Promise<RunnerHealth> {
    return Promise.resolve({ kind: 'threads', workers: threadsPerLane(), outstanding: this.#outstanding });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // Ending a thread inside ONNX Runtime's native code aborts the process, so a running model job may finish.
    await Promise.all(
      [...this.#pools].map(([lane, pool]) =>
        lane === 'model' ? pool.close({ force: true }) : pool.destroy(),
      ),
    );
    this.#pools.clear();
  }

  #pool(lane: Lane): Piscina<ThreadJob, Outcome> {
    const pool =
      this.#pools.get(lane) ??
      new Piscina<ThreadJob, Outcome>({
        filename: packagePath('dist/jobThread.js'),
        minThreads: 1,
        maxThreads: threadsPerLane(),
        concurrentTasksPerWorker: lane === 'model' ? 1 : FETCHES_PER_THREAD,
        idleTimeout: IDLE_TIMEOUT_MS,
        // Waiting on atomics would stall the thread's open connections and its browser between jobs.
        atomics: 'disabled',
        recordTiming: false,
        resourceLimits: lane === 'model' ? THREAD_LIMITS : BUSY_THREAD_LIMITS,
      })
        // A thread that dies rejects its jobs and is replaced; nothing is left to do for an idle one.
        .on('error', () => undefined);
    this.#pools.set(lane, pool);
    return pool;
  }

  /** Shared memory reaches a thread without being copied for each job. */
  #share({ version, bytes }: Blob): Blob {
    let shared = this.#shared.get(bytes);
    if (!shared) {
      shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
      shared.set(bytes);
      this.#shared.set(bytes, shared);
    }
    return { version, bytes: shared };
  }
}

/** Half the cores for each lane. */
export function threadsPerLane(): number {
  return Math.max(1, Math.min(MOST_THREADS, Math.floor(availableParallelism() / 2)));
}
