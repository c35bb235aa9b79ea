import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { JobInput, JobName, JobOutput } from '../jobs';
import {
  connectRedis,
  KEYS,
  QUEUE_PREFIX,
  redisIsUnreachable,
  type JobResult,
  type QueuedJob,
} from './redis';
import {
  laneOf,
  outputOf,
  type Blob,
  type JobRunner,
  type Lane,
  type Outcome,
  type RunnerHealth,
} from './runner';

const WATCH_MS = 1000;
const RUNNER_LIFE_SECONDS = 60;
const BLOB_LIFE_SECONDS = 24 * 60 * 60;
const WAIT_ON_CLOSE_MS = 1000;

interface Outstanding {
  job: QueuedJob;
  blobs: readonly Blob[];
  isSent: boolean;
  /** It was not in Redis at the last look. Its result may just have been on the way, so it gets one look more. */
  wasMissing: boolean;
  resolve: (outcome: Outcome) => void;
  reject: (error: Error) => void;
}

/** Hands jobs to `unbury worker` processes through BullMQ. What Redis loses is sent again from memory. */
export class BullRunner implements JobRunner {
  readonly #id = randomUUID();
  readonly #outstanding = new Map<string, Outstanding>();
  readonly #closing = new AbortController();
  readonly #queues: Record<Lane, Queue<QueuedJob>>;
  #sent = 0;
  #workers?: number;

  static async connect(url: string, installation: string): Promise<BullRunner> {
    const runner = new BullRunner(url, installation, await connectRedis(url), await connectRedis(url));
    await runner.#announce();
    void runner.#repeat(() => runner.#receive(), 0);
    void runner.#repeat(() => runner.#watch(), WATCH_MS);
    return runner;
  }

  private constructor(
    private readonly url: string,
    private readonly installation: string,
    private readonly redis: Redis,
    /** Blocks while it waits for results, so it serves nothing else. */
    private readonly resultsRedis: Redis,
  ) {
    const queue = (lane: Lane): Queue<QueuedJob> =>
      new Queue<QueuedJob>(lane, {
        connection: redis,
        prefix: QUEUE_PREFIX,
        // A crawl job may hold a credential, so no job is retained.
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        streams: { events: { maxLen: 100 } },
      }).on('error', () => undefined);
    this.#queues = { network: queue('network'), model: queue('model') };
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  async run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    blobs: readonly Blob[] = [],
  ): Promise<JobOutput<Name>> {
    this.#closing.signal.throwIfAborted();
    const jobId = `${this.#id}-${this.#sent++}`;
    const blobVersions = blobs.map(({ version }) => version);
    const job = { name, input, blobVersions, installation: this.installation, runner: this.#id };
    const outcome = new Promise<Outcome>((resolve, reject) => {
      const outstanding = { job, blobs, isSent: false, wasMissing: false, resolve, reject };
      this.#outstanding.set(jobId, outstanding);
      this.#send(jobId, outstanding).catch(reject);
    });
    return outputOf(await outcome.finally(() => this.#outstanding.delete(jobId)));
  }

  health(): Promise<RunnerHealth> {
    const isUp = this.redis.status === 'ready';
    const outstanding = this.#outstanding.size;
    return Promise.resolve({
      kind: 'bullmq',
      workers: isUp ? (this.#workers ?? 0) : 0,
      outstanding,
      problem: !isUp
        ? redisIsUnreachable(this.url, 'the connection was lost')
        : this.#workers === 0 && outstanding > 0
          ? 'No worker is connected to Redis; start `unbury worker` with the same REDIS_URL.'
          : undefined,
    });
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    const closed = new Error('The job runner is closed.');
    this.#closing.abort(closed);
    const withdrawals = [...this.#outstanding].map(([jobId, { job, reject }]) => {
      reject(closed);
      return this.#queues[laneOf(job.name)].remove(jobId);
    });
    const tidied = Promise.allSettled(withdrawals).then(() =>
      Promise.allSettled(Object.values(this.#queues).map((queue) => queue.close())),
    );
    await Promise.race([tidied, sleep(WAIT_ON_CLOSE_MS, undefined, { ref: false })]);
    this.redis.disconnect();
    this.resultsRedis.disconnect();
  }

  async #send(jobId: string, outstanding: Outstanding): Promise<void> {
    for (const { version, bytes } of outstanding.blobs) {
      const key = KEYS.blob(version);
      if (!(await this.redis.expire(key, BLOB_LIFE_SECONDS)))
        await this.redis.set(key, Buffer.from(bytes), 'EX', BLOB_LIFE_SECONDS);
    }
    await this.#queues[laneOf(outstanding.job.name)].add(outstanding.job.name, outstanding.job, { jobId });
    Object.assign(outstanding, { isSent: true, wasMissing: false });
  }

  async #announce(): Promise<void> {
    await this.redis.set(KEYS.currentRunner(this.installation), this.#id, 'EX', RUNNER_LIFE_SECONDS);
  }

  async #receive(): Promise<void> {
    const popped = await this.resultsRedis.blpop(KEYS.results(this.#id), RUNNER_LIFE_SECONDS);
    if (!popped) return;
    const { jobId, outcome } = JSON.parse(popped[1]) as JobResult;
    // The second result of a job that ran twice finds nobody waiting.
    this.#outstanding.get(jobId)?.resolve(outcome);
  }

  async #watch(): Promise<void> {
    await this.#announce();
    for (const [jobId, outstanding] of this.#outstanding) {
      if (!outstanding.isSent) continue;
      const isMissing = (await this.#queues[laneOf(outstanding.job.name)].getJobState(jobId)) === 'unknown';
      if (isMissing && outstanding.wasMissing && this.#outstanding.has(jobId))
        await this.#send(jobId, outstanding);
      else outstanding.wasMissing = isMissing;
    }
    this.#workers = await this.#queues.model.getWorkersCount();
  }

  async #repeat(step: () => Promise<void>, pauseMs: number): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      // A step that fails is done again; `health` tells of an outage.
      const pause = await step().then(
        () => pauseMs,
        () => WATCH_MS,
      );
      if (pause > 0) await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }
}
