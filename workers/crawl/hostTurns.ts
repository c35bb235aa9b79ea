/** Takes turns at a host through the record, so that the pace holds across processes and restarts. */
import { setTimeout as sleep } from 'node:timers/promises';
import { UnburyError } from '#core/errors';
import type { Traffic } from '#crawler/fetch/fetcher';
import type { Crawl } from '#store/crawls';
import { changeHost, readHost } from '#store/hosts';
import type { Store } from '#store/store';

/** A turn lapses this long after its holder has died. */
const HOLD_MS = 3000;
const RENEW_MS = 1000;
const WAITING_POLL_MS = 50;
const WANTED_MS = 500;
const LONGEST_WAIT_MS = 45_000;
const LEAST_SLOWED_MS = 250;
const MOST_SLOWED_MS = 60_000;
/** For each request that passes, so that a doubled delay is halved again after about 70. */
const RECOVERY = 0.99;

export function delayOf(store: Store, crawl: Crawl): number {
  return Math.max(
    crawl.settings.delaySeconds * 1000,
    crawl.robotsDelayMs,
    readHost(store, crawl.host).slowedMs,
  );
}

export interface Turn {
  /** Starts the delay. Without the traffic, nothing is known of what the job did. */
  end(traffic?: Traffic, restMs?: number): void;
}

/** A host without a delay has no turns to take: any number may fetch at once. */
export function tryTurn(store: Store, host: string, delayMs: number): Turn | undefined {
  const isExclusive = delayMs > 0;
  const held = (): number => Date.now() + HOLD_MS + delayMs;
  const isTaken = isExclusive
    ? changeHost(store, host, ({ freeAt }) =>
        freeAt <= Date.now() ? { freeAt: held(), wantedUntil: 0 } : undefined,
      )
    : readHost(store, host).freeAt <= Date.now();
  if (!isTaken) return undefined;

  let heldUntil = readHost(store, host).freeAt;
  const renew = (): void => {
    try {
      changeHost(store, host, ({ freeAt }) =>
        freeAt > heldUntil ? undefined : { freeAt: (heldUntil = held()) },
      );
    } catch {
      // The disk is full or the store is closed. Storing the job's result reports that.
    }
  };
  const timer = isExclusive ? setInterval(renew, RENEW_MS).unref() : undefined;
  return {
    end(traffic, restMs = 0) {
      clearInterval(timer);
      // A job that was cut off may still be sending, so its turn is left to lapse.
      if (traffic)
        noteTraffic(
          store,
          host,
          delayMs,
          { ...traffic, restMs: Math.max(traffic.restMs, restMs) },
          isExclusive ? heldUntil : 0,
        );
    },
  };
}

/** `heldUntil` is the caller's own hold, which this ends. A later time is another's doing, and stands. */
export function noteTraffic(
  store: Store,
  host: string,
  delayMs: number,
  traffic: Traffic,
  heldUntil = 0,
): void {
  changeHost(store, host, (before) => {
    const recovered = before.slowedMs * RECOVERY ** traffic.requests;
    const slowedMs = traffic.wasRateLimited
      ? Math.min(MOST_SLOWED_MS, Math.max(LEAST_SLOWED_MS, 2 * delayMs))
      : recovered < LEAST_SLOWED_MS / 2
        ? 0
        : Math.floor(recovered);
    const owedMs = traffic.requests > 0 ? Math.max(delayMs, slowedMs, traffic.robots?.delayMs ?? 0) : 0;
    const restMs = Math.max(owedMs, traffic.restMs);
    if (restMs === 0 && heldUntil === 0 && before.slowedMs === 0) return undefined;
    // The clock counts whole milliseconds, and the delay must not come out short.
    return {
      slowedMs,
      freeAt: Math.max(Date.now() + restMs + 1, before.freeAt > heldUntil ? before.freeAt : 0),
    };
  });
}

/** Runs a job that a person is waiting on at the host's next turn, ahead of the scheduler. */
export async function inTurn<Output extends { traffic: Traffic }>(
  store: Store,
  host: string,
  delayMs: number,
  job: () => Promise<Output>,
): Promise<Output> {
  const deadline = Date.now() + LONGEST_WAIT_MS + 2 * delayMs;
  let turn: Turn | undefined;
  while (!(turn = tryTurn(store, host, delayMs))) {
    const { freeAt } = readHost(store, host);
    if (freeAt > deadline) {
      const seconds = Math.ceil((freeAt - Date.now()) / 1000);
      throw new UnburyError(
        'rate-limited',
        `${host} is busy or has asked for a rest; try again in ${seconds} seconds.`,
      );
    }
    changeHost(store, host, () => ({ wantedUntil: Date.now() + WANTED_MS }));
    await sleep(WAITING_POLL_MS);
  }
  let traffic: Traffic | undefined;
  try {
    const output = await job();
    traffic = output.traffic;
    return output;
  } finally {
    turn.end(traffic);
  }
}
