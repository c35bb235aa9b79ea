import type { ResourceLimits } from 'node:worker_threads';

/**
 * For worker threads. With its default limit V8 lets a heap grow to four times what is live before it collects;
 * under this one, to about one and a half times.
 */
export const THREAD_LIMITS: ResourceLimits = { maxOldGenerationSizeMb: 1024 };
