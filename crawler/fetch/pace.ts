import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';

/** For each host, when its latest request ended. */
const lastEnds = new LRUCache<string, Promise<number>>({ max: 10_000 });

/**
 * Sends a host's requests one at a time, each a delay after the end of the one before.
 * The scheduler spaces jobs; this spaces what happens inside one, and a job that is delivered twice.
 */
export function paced<Result>(host: string, delayMs: number, send: () => Promise<Result>): Promise<Result> {
  const now = (): number => performance.now();
  const turn = async (): Promise<Result> => {
    const dueAt = ((await lastEnds.get(host)) ?? -Infinity) + delayMs;
    while (now() < dueAt) await sleep(Math.ceil(dueAt - now()));
    return send();
  };
  const result = delayMs > 0 ? turn() : send();
  lastEnds.set(host, result.then(now, now));
  return result;
}
