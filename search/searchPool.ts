import { Piscina } from 'piscina';
import { fromFailure } from '#core/errors';
import { packagePath } from '#core/paths';
import { BUSY_THREAD_LIMITS, THREAD_LIMITS } from '#core/threadLimits';
import type { Calls, Reply, ThreadSetup } from './searchThread';

const CLOSE_TIMEOUT_MS = 2000;

/** Worker threads that run search's code, started when first needed. Idle ones do not keep the process alive. */
export class SearchPool {
  #pool?: Piscina<unknown, Reply>;

  constructor(
    private readonly setup: ThreadSetup,
    private readonly size: { threads: number; callsPerThread: number },
  ) {}

  async call<Name extends keyof Calls>(
    name: Name,
    ...input: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    this.#pool ??= new Piscina<unknown, Reply>({
      filename: packagePath('dist/searchThread.js'),
      workerData: this.setup,
      // A thread that started on demand would keep its first search waiting.
      minThreads: this.size.threads,
      maxThreads: this.size.threads,
      concurrentTasksPerWorker: this.size.callsPerThread,
      closeTimeout: CLOSE_TIMEOUT_MS,
      // Waiting on atomics would stall the thread's open connections to Meilisearch.
      atomics: 'disabled',
      recordTiming: false,
      resourceLimits: this.setup.readonly ? BUSY_THREAD_LIMITS : THREAD_LIMITS,
    })
      // A thread that dies rejects its calls and is replaced.
      .on('error', () => undefined);
    const reply = await this.#pool.run({ name, input });
    if ('failure' in reply) throw fromFailure(reply.failure);
    return reply.value as Awaited<ReturnType<Calls[Name]>>;
  }

  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    // Ending a thread inside SQLite's native code can abort the process, so calls under way may finish.
    await pool?.close({ force: true });
  }
}
