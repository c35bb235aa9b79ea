import { Redis } from 'ioredis';
import { codeOf, messageOf, UnburyError } from '#core/errors';
import type { JobName } from '../jobs';
import type { Outcome } from './runner';

export const QUEUE_PREFIX = 'unbury';
const CONNECT_TIMEOUT_MS = 5000;
const RECONNECT_MS = 500;

/** Workers keep no state, so they serve every installation on their Redis. Each job says where its result goes. */
export interface QueuedJob {
  name: JobName;
  input: unknown;
  blobVersions: string[];
  installation: string;
  /** The runner that sent it. Once another has taken over, the job is dropped: that one sends it anew. */
  runner: string;
}

export interface JobResult {
  jobId: string;
  outcome: Outcome;
}

export const KEYS = {
  currentRunner: (installation: string) => `${QUEUE_PREFIX}:runner:${installation}`,
  results: (runner: string) => `${QUEUE_PREFIX}:results:${runner}`,
  blob: (version: string) => `${QUEUE_PREFIX}:blob:${version}`,
};

/** Fails at once if Redis cannot be reached now. Later outages are waited out. */
export async function connectRedis(url: string): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error('no answer')), CONNECT_TIMEOUT_MS);
      // The listener stays, since ioredis prints every error that nobody listens for.
      redis.on('error', reject);
      redis.connect().then(resolve, reject);
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new UnburyError('unavailable', redisIsUnreachable(url, codeOf(error) ?? messageOf(error)), {
      cause: error,
    });
  } finally {
    clearTimeout(timer);
  }
}

/** Names the host only, since the address may hold a password. */
export function redisIsUnreachable(url: string, cause: string): string {
  const { host } = new URL(url);
  return /^(NOAUTH|WRONGPASS)/.test(cause)
    ? `Redis at ${host} refused the password; correct it in REDIS_URL.`
    : `Redis at ${host} cannot be reached (${cause}); start it, or correct or unset REDIS_URL.`;
}
