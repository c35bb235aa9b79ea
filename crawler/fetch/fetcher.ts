import { setTimeout as sleep } from 'node:timers/promises';
import type { Credential, Validators } from '#core/crawl';
import { isSameSite } from '../engines/locating';
import { webUrl, withoutFragment } from '../read/addresses';
import { ACCEPT_ENCODING, exchange, retryAfterMs, type Reply } from './exchange';
import { LIMITS, type Limits } from './limits';
import { SYSTEM_NETWORK, type Network } from './network';
import { paced } from './pace';
import { endingOf, Refusal } from './refusal';
import { LONGEST_CRAWL_DELAY_MS, parseRobots, userAgent, type Robots } from './robots';
import { isLoginAddress } from './signs';

/** The terms on which a job may fetch from one forum. */
export interface Access {
  /** The only origin that gets the credential, and the only one that may be on a private network. */
  origin: string;
  isPrivateNetwork: boolean;
  delayMs: number;
  contact?: string;
  credential?: Credential;
  /** The origin's robots.txt. Without it, that is fetched first. */
  robots?: string;
  limits?: Partial<Limits>;
}

/** What a job's requests mean for the host's next job. */
export interface Traffic {
  requests: number;
  /** Set when the job fetched it. */
  robots?: { text: string; delayMs: number };
  /** What is left of a Retry-After. */
  restMs: number;
  wasRateLimited: boolean;
}

export interface GetOptions {
  validators?: Validators;
  maxBytes?: number;
  /** Whether it may go to other origins, under their own robots.txt. */
  mayLeave?: boolean;
  headers?: Record<string, string>;
  body?: Buffer;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** A longer Retry-After is left to the scheduler. */
export const LONGEST_WAIT_MS = 30_000;
const LONGEST_REST_MS = 7 * 24 * 3600_000;

/** Makes every request of one job, under robots.txt, the host's pace and the address rules. */
export class Fetcher {
  readonly limits: Limits;
  readonly #robots = new Map<string, Promise<Robots>>();
  readonly #fetchedRobots = new Map<string, Robots>();
  readonly #restUntil = new Map<string, number>();
  #origin: URL;
  #delayMs: number;
  #requests = 0;
  #wasRateLimited = false;

  constructor(
    readonly access: Access,
    private readonly network: Network = SYSTEM_NETWORK,
  ) {
    this.limits = { ...LIMITS, ...access.limits };
    this.#origin = new URL(access.origin);
    this.#delayMs = access.delayMs;
    if (access.robots !== undefined)
      this.#robots.set(access.origin, Promise.resolve(parseRobots(access.origin, access.robots)));
  }

  get origin(): string {
    return this.#origin.origin;
  }

  /** How long the forum's next request would wait. */
  get waitMs(): number {
    return Math.max(this.#delayMs, this.#restMs(this.#origin));
  }

  get traffic(): Traffic {
    const robots = this.#fetchedRobots.get(this.origin);
    return {
      requests: this.#requests,
      robots: robots && { text: robots.text, delayMs: Math.min(robots.delayMs, LONGEST_CRAWL_DELAY_MS) },
      restMs: this.#restMs(this.#origin),
      wasRateLimited: this.#wasRateLimited,
    };
  }

  /** The forum turned out to live where its address redirects. The new origin gets none of the named one's rights. */
  moveTo(url: string): void {
    this.#origin = new URL(new URL(url).origin);
  }

  robots(origin = this.origin): Promise<Robots> {
    let robots = this.#robots.get(origin);
    if (!robots) {
      this.#robots.set(origin, (robots = this.#fetchRobots(origin)));
      robots.catch(() => this.#robots.delete(origin));
    }
    return robots;
  }

  /** Follows redirects. Any other status is the caller's to judge. */
  get(address: string, options: GetOptions = {}): Promise<Reply> {
    const start = options.mayLeave ? new URL(address) : this.#atHome(new URL(address));
    return this.#follow(start, options, async (url) => {
      if (url !== start && isLoginAddress(url) && !isLoginAddress(start)) throw new Refusal('needs-login');
      if (url.origin !== this.origin && !options.mayLeave) throw new Refusal('redirected-away', url.origin);
      const robots = await this.robots(url.origin);
      if (!robots.allows(url.href)) throw new Refusal('forbidden-by-robots');
      if (robots.delayMs > LONGEST_CRAWL_DELAY_MS)
        throw new Refusal(
          'forbidden-by-robots',
          `it asks for ${robots.delayMs / 1000} seconds between requests`,
        );
      const delayMs = Math.max(this.access.delayMs, robots.delayMs);
      if (url.origin === this.origin) this.#delayMs = delayMs;
      return delayMs;
    });
  }

  /** Old pages link to their own site with and without `https` or `www`. */
  #atHome(url: URL): URL {
    if (url.origin === this.origin || !isSameSite(url, this.#origin)) return url;
    return new URL(this.origin + url.pathname + url.search);
  }

  /** `admit` refuses an address, or gives the delay that its host is owed. */
  async #follow(start: URL, options: GetOptions, admit: (url: URL) => Promise<number>): Promise<Reply> {
    // Some sites set a cookie and redirect until it comes back. None is kept beyond that.
    const cookies = new Map<string, string>();
    let url = start;
    for (let redirects = 0; ; redirects++) {
      const isFirstOrigin = url.origin === start.origin;
      // Validators stay behind too: that another page is unchanged says nothing of the one asked for.
      const hop = redirects === 0 ? options : { maxBytes: options.maxBytes };
      const reply = await this.#send(url, await admit(url), hop, isFirstOrigin ? [...cookies.values()] : []);
      if (!REDIRECTS.has(reply.status)) return reply;

      // Header bytes arrive as Latin-1, and servers write UTF-8 there.
      const location = Buffer.from(reply.header('location') ?? '', 'latin1').toString();
      const next = webUrl(withoutFragment(location), url.href);
      if (!next) throw new Refusal('redirected-away', 'to no web address');
      if (redirects >= this.limits.redirects) throw new Refusal('too-many-redirects');
      for (const cookie of isFirstOrigin ? reply.cookies : [])
        cookies.set(cookie.split('=', 1)[0] ?? '', cookie.split(';', 1)[0] ?? '');
      url = next;
    }
  }

  async #send(url: URL, delayMs: number, options: GetOptions, cookies: string[]): Promise<Reply> {
    const { access, limits } = this;
    const isNamed = url.origin === access.origin;
    const dispatcher = await this.network.dispatcherFor(url, isNamed && access.isPrivateNetwork);
    const headers: Record<string, string> = {
      accept: 'text/html, application/xhtml+xml, application/json;q=0.9, */*;q=0.5',
      ...options.headers,
      'accept-encoding': ACCEPT_ENCODING,
      'user-agent': userAgent(access.contact),
    };
    if (options.validators?.etag) headers['if-none-match'] = options.validators.etag;
    if (options.validators?.lastModified) headers['if-modified-since'] = options.validators.lastModified;
    if (isNamed && access.credential) headers[access.credential.name.toLowerCase()] = access.credential.value;
    if (cookies.length > 0) headers.cookie = [headers.cookie ?? [], cookies].flat().join('; ');

    return paced(url.host, delayMs, async () => {
      const restMs = this.#restMs(url);
      if (restMs > LONGEST_WAIT_MS) throw new Refusal('rate-limited');
      if (restMs > 0) await sleep(restMs);
      this.#requests++;
      const maxBytes = options.maxBytes ?? limits.pageBytes;
      const reply = await exchange(dispatcher, {
        url,
        headers,
        body: options.body,
        maxBytes,
        timeoutMs: limits.requestMs,
      });
      const askedMs = reply.status >= 300 ? retryAfterMs(reply) : undefined;
      if (askedMs) this.#restUntil.set(url.host, Date.now() + Math.min(askedMs + 1, LONGEST_REST_MS));
      if (reply.status === 429 && url.origin === this.origin) this.#wasRateLimited = true;
      return reply;
    });
  }

  #restMs({ host }: URL): number {
    return Math.max(0, (this.#restUntil.get(host) ?? 0) - Date.now());
  }

  /** RFC 9309, 2.3.1: a missing file allows everything, and one that fails to load allows nothing. */
  async #fetchRobots(origin: string): Promise<Robots> {
    const reply = await this.#follow(new URL('/robots.txt', origin), {}, () =>
      Promise.resolve(this.access.delayMs),
    ).catch((error: unknown) => {
      const { outcome, detail } = endingOf(error);
      if (outcome === 'too-many-redirects') return undefined;
      // These would pass for a fault of the page that was asked for, which is then not tried again.
      const isOwnFault = outcome === 'too-large' || outcome === 'redirected-away';
      throw isOwnFault ? new Refusal('robots-unreachable', detail) : error;
    });
    if (reply?.status === 429) throw new Refusal('rate-limited', 'HTTP 429');
    if (reply && reply.status >= 500) throw new Refusal('robots-unreachable', `HTTP ${reply.status}`);
    const robots = parseRobots(
      origin,
      reply && reply.status < 300 ? new TextDecoder().decode(reply.body) : '',
    );
    this.#fetchedRobots.set(origin, robots);
    return robots;
  }
}
