import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import { mayConnect, reachOf } from './addressRules';
import { Refusal } from './refusal';

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

const LOOPBACK_HOST = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

/** Connections that obey the address rules. Those that may reach a private network are pooled apart from the rest. */
export class Network {
  readonly #dispatchers = new Map<string, Dispatcher>();

  constructor(private readonly resolve: Resolver = (hostname) => lookup(hostname, { all: true })) {}

  /** Asked once, when a forum is added, so that a public name cannot turn private later. */
  async isPrivate(url: URL): Promise<boolean> {
    const addresses = await this.#addressesOf(url);
    return addresses.length > 0 && addresses.every(({ address }) => reachOf(address) === 'private');
  }

  async dispatcherFor(url: URL, allowsPrivate: boolean): Promise<Dispatcher> {
    const proxy = LOOPBACK_HOST.test(url.hostname) ? '' : getProxyForUrl(url.href);
    // No lookup happens as a socket connects to a numeric host, and behind a proxy the socket is the proxy's.
    if (proxy || isIP(bareHostname(url))) checkAddresses(await this.#addressesOf(url), allowsPrivate);

    const key = proxy || String(allowsPrivate);
    let dispatcher = this.#dispatchers.get(key);
    if (!dispatcher) {
      dispatcher = proxy
        ? new ProxyAgent({ uri: proxy, proxyTunnel: false })
        : new Agent({ connect: { lookup: this.#checkedLookup(allowsPrivate) } });
      this.#dispatchers.set(key, dispatcher);
    }
    return dispatcher;
  }

  /** Empty for a name that does not resolve here, which a proxy may still know. */
  async #addressesOf(url: URL): Promise<LookupAddress[]> {
    const hostname = bareHostname(url);
    const family = isIP(hostname);
    return family ? [{ address: hostname, family }] : this.resolve(hostname).catch(() => []);
  }

  /** The socket connects to the very addresses that were checked. */
  #checkedLookup(allowsPrivate: boolean): LookupFunction {
    return (hostname, { all }, callback) => {
      this.resolve(hostname)
        .then((addresses) => checkAddresses(addresses, allowsPrivate))
        .then(
          (addresses) =>
            all
              ? callback(null, addresses)
              : callback(null, addresses[0]?.address ?? '', addresses[0]?.family),
          (error: Error) => callback(error, ''),
        );
    };
  }
}

function bareHostname(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function checkAddresses(addresses: LookupAddress[], allowsPrivate: boolean): LookupAddress[] {
  const refused = addresses.find(({ address }) => !mayConnect(address, allowsPrivate));
  if (refused) throw new Refusal('unsafe-address', refused.address);
  return addresses;
}

export const SYSTEM_NETWORK = new Network();
