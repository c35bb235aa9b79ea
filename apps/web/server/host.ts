import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Log } from '#core/log';
import type { Services } from '#services/index';

/** The client's network address. The server overwrites it on every request. */
export const ADDRESS_HEADER = 'x-unbury-address';

/** What the server knows about the request in hand and Next does not pass on. */
export interface Exchange {
  /** The origin at which the client reached the site. */
  origin: string;
  /** The path and query. */
  path: string;
  /** Lets an inline script through the content security policy. */
  nonce: string;
  /** A page's own status. Next's `notFound()` would send an empty page to a browser without JavaScript. */
  status?: number;
}

/** What `serve` hands to the site, whose bundle shares nothing else with the command. */
export interface SiteHost {
  services: Services;
  log: Log;
  exchanges: AsyncLocalStorage<Exchange>;
}

declare global {
  var unburySite: SiteHost | undefined;
}

export function siteHost(): SiteHost {
  if (!globalThis.unburySite) throw new Error('The site has no services; start it with `unbury serve`.');
  return globalThis.unburySite;
}

export function currentExchange(): Exchange {
  const exchange = siteHost().exchanges.getStore();
  if (!exchange) throw new Error('No request is being answered.');
  return exchange;
}
