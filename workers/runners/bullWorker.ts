import { setTimeout as sleep } from 'node:timers/promises';
import { Worker, type Job } from 'bullmq';
import { LRUCache } from 'lru-cache';
import { toFailure } from '#core/errors';
import type { Log } from '#core/log';
import { connectRedis, KEYS, QUEUE_PREFIX, type JobResult, type QueuedJob } from './redis';
import { LANES, type Blob, type Outcome } from './runner';
import { ThreadRunner, threadsPerLane } from './threadRunner';

/** A killed worker's jobs go to another after about this long. Jobs run on threads, so a long one still renews its lock. */
const LOCK_MS = 10_000;
const RESULT_LIFE_SECONDS = 600;
const WAIT_ON_CLOSE_MS = 3000;
const BLOBS_KEPT = 8;

export interface BullWorker {
  close(): Promise<void>;
}

export interface BullWorkerOptions {
  /** How many crawl jobs it runs at once. */
  concurrency: number;
  log: Log;
  lockMs?: number;
}

/** Takes jobs from Redis and runs them on this process's threads. It keeps nothing on disk. */
export async function startBullWorker(
  url: string,
  { concurrency, log, lockMs = LOCK_MS }: BullWorkerOptions,
): Promise<BullWorker> {
  const redis = await connectRedis(url);
  const threads = new ThreadRunner();
  const blobCache = new LRUCache<string, Blob>({
    max: BLOBS_KEPT,
    async fetchMethod(version): Promise<Blob | undefined> {
      const bytes = await redis.getBuffer(KEYS.blob(version));
      return bytes ? { version, bytes } : undefined;
    },
  });
  let isClosed = false;

  /** A job that ends with no result is sent again by its runner, if that still wants it. */
  async function work({ id: jobId = '', data: job }: Job<QueuedJob>): Promise<void> {
    if ((await redis.get(KEYS.currentRunner(job.installation))) !== job.runner) return;
    const blobs = await Promise.all(job.blobVersions.map((version) => blobCache.fetch(version)));
    if (!blobs.every((blob) => blob !== undefined)) return;
    const outcome = await threads.run(job.name, job.input as never, blobs).then(
      (output): Outcome => ({ output }),
      (error: unknown): Outcome => ({ failure: toFailure(error) }),
    );
    if (isClosed) return;
    const results = KEYS.results(job.runner);
    const result: JobResult = { jobId, outcome };
    await redis.multi().rpush(results, JSON.stringify(result)).expire(results, RESULT_LIFE_SECONDS).exec();
    log.info({ job: job.name, failed: 'failure' in outcome }, 'Ran a job');
  }

  const workers = LANES.map((lane) =>
    new Worker<QueuedJob>(lane, work, {
      connection: redis,
      prefix: QUEUE_PREFIX,
      concurrency: lane === 'network' ? concurrency : threadsPerLane(),
      lockDuration: lockMs,
      stalledInterval: lockMs / 2,
    }).on('error', (error) => log.debug({ err: error }, 'The queue reported an error')),
  );
  let isConnected = true;
  redis.on('ready', () => (isConnected = true));
  redis.on('reconnecting', () => {
    if (isConnected) log.warn('Lost the connection to Redis; waiting for it to return');
    isConnected = false;
  });
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));

  return {
    async close() {
      const drained = Promise.allSettled(workers.map((worker) => worker.close()));
      await Promise.race([drained, sleep(WAIT_ON_CLOSE_MS, undefined, { ref: false })]);
      isClosed = true;
      await threads.close();
      redis.disconnect();
    },
  };
}
