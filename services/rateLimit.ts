import ipaddr from 'ipaddr.js';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';

export interface Rate {
  /** A plural for the message, such as "votes". */
  what: string;
  most: number;
  perSeconds: number;
}

/** Counts one use, by the viewer or under the given key, and throws when there have been too many. */
export type RateLimit = (who: Viewer | string) => Promise<void>;

export function createRateLimit({ what, most, perSeconds }: Rate): RateLimit {
  const limiter = new RateLimiterMemory({ points: most, duration: perSeconds });
  return async (who) => {
    try {
      await limiter.consume(typeof who === 'string' ? who : keyOf(who));
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const seconds = Math.ceil(refusal.msBeforeNext / 1000);
      throw new UnburyError(
        'rate-limited',
        `There have been too many ${what}; try again in ${seconds} seconds.`,
      );
    }
  };
}

/** Not the visitor's token, which anyone can replace. One IPv6 subscriber has a whole /64. */
function keyOf({ account, address = '' }: Viewer): string {
  if (account) return account.id;
  return ipaddr.isValid(address) ? ipaddr.process(address).toByteArray().slice(0, 8).join('.') : address;
}
