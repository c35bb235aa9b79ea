import type { ResourceLimits } from 'node:worker_threads';

/**
 * For worker threads. With its default limit V8 lets a heap grow to four times what is live before it collects;
 * under this one, to about one and a half times. The young generation is half the default, which saves 16 MiB a thread.
 */
export const THREAD_LIMITS: ResourceLimits = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };

/** Parsing and searching make garbage fastest, and collecting it less often is worth the memory. */
export const BUSY_THREAD_LIMITS: ResourceLimits = { ...THREAD_LIMITS, maxYoungGenerationSizeMb: 48 };
