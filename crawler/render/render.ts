/** Runs a page's scripts in a browser whose every request goes through the crawler's own fetcher. */
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { BrowserContext, Request, Route } from 'playwright-core';
import { factsOf } from '#core/outcomes';
import { checkStatus } from '../crawl/loader';
import type { Reply } from '../fetch/exchange';
import type { Fetcher } from '../fetch/fetcher';
import { endingOf, Refusal } from '../fetch/refusal';
import { userAgent } from '../fetch/robots';
import type { Page } from '../read';
import { withContext } from './browserPool';

const NEEDED_TYPES = new Set(['script', 'xhr', 'fetch']);
const MOST_REQUESTS = 60;
/** A page is done when it has asked for nothing and not grown for this long. */
const QUIET_MS = 400;
const POLL_MS = 100;
/** Only what a site's own API may need; the rest of a request is the crawler's. */
const PASSED_HEADER = /^(?:accept|content-type|x-[\w-]+)$/;

/**
 * A site's scripts are the same on every page, and each request for one would cost a delay.
 * They are kept by forum, since the address rules may allow one forum what they refuse another.
 */
const scripts = new LRUCache<string, Reply>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: ({ body }) => body.length + 1,
  ttl: 3600_000,
});

/** The page's HTML once its scripts have run. */
export function render(page: Page, fetcher: Fetcher): Promise<string> {
  const options = {
    userAgent: userAgent(fetcher.access.contact),
    serviceWorkers: 'block',
    acceptDownloads: false,
    timezoneId: 'UTC',
  } as const;
  return withContext(options, (context) => new Rendering(page, fetcher).run(context));
}

class Rendering {
  #requests = 0;
  #pending = 0;
  #isServed = false;
  #isOver = false;
  /** A request for the page's data that failed, so that what it shows may be incomplete. */
  #failure?: Error;

  constructor(
    private readonly page: Page,
    private readonly fetcher: Fetcher,
  ) {}

  async run(context: BrowserContext): Promise<string> {
    try {
      return await Promise.race([this.#show(context), this.#timeOut()]);
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal('server-error', 'the browser failed on it');
    } finally {
      this.#isOver = true;
    }
  }

  async #show(context: BrowserContext): Promise<string> {
    await context.route('**/*', (route, request) => this.#answer(route, request).catch(() => undefined));
    await context.routeWebSocket(/./, (socket) => socket.close());
    const tab = await context.newPage();
    await tab.goto(this.page.url, { waitUntil: 'domcontentloaded', timeout: 0 });
    let state = '';
    for (let quietSince = Date.now(); Date.now() - quietSince < QUIET_MS; await sleep(POLL_MS)) {
      // Scrolling brings in the posts that a long page loads as it is read.
      const size = await tab.evaluate<number>(
        'scrollTo(0, document.documentElement.scrollHeight), document.querySelectorAll("*").length',
      );
      const now = `${size} ${this.#requests}`;
      if (now !== state || this.#pending > 0) quietSince = Date.now();
      state = now;
    }
    if (this.#failure) throw this.#failure;
    const html = await tab.content();
    if (html.length > this.fetcher.limits.pageBytes) throw new Refusal('too-large');
    return html;
  }

  /** The clock stands while the page waits for the crawler, whose requests have a pace and limits of their own. */
  async #timeOut(): Promise<never> {
    for (let spentMs = 0; spentMs < this.fetcher.limits.requestMs && !this.#isOver; await sleep(POLL_MS))
      if (this.#pending === 0) spentMs += POLL_MS;
    throw new Refusal('timed-out', 'its scripts do not come to rest');
  }

  async #answer(route: Route, request: Request): Promise<void> {
    if (request.isNavigationRequest()) {
      const isOwn = !this.#isServed;
      this.#isServed = true;
      // Status 204 leaves the page as it is, where a refusal would put an error page in its place.
      return route.fulfill(
        isOwn ? { contentType: 'text/html; charset=utf-8', body: this.page.source } : { status: 204 },
      );
    }
    const isHome = new URL(request.url()).origin === this.fetcher.origin;
    const isScript = request.resourceType() === 'script';
    // Some APIs read by POST, but with a credential a POST might act in the admin's name.
    const mayPost = request.method() === 'POST' && isHome && !this.fetcher.access.credential;
    if (!NEEDED_TYPES.has(request.resourceType()) || (request.method() !== 'GET' && !mayPost) || this.#isOver)
      return route.abort();

    const key = `${this.fetcher.access.origin} ${request.url()}`;
    let reply = isScript ? scripts.get(key) : undefined;
    if (!reply && ++this.#requests > MOST_REQUESTS)
      this.#failure ??= new Refusal('too-large', `over ${MOST_REQUESTS} requests`);
    else reply ??= await this.#fetch(request, isHome);
    if (!reply) return route.abort();
    if (isScript && reply.status === 200 && !this.fetcher.access.credential) scripts.set(key, reply);
    const headers = {
      'content-type': reply.header('content-type') ?? '',
      'access-control-allow-origin': reply.header('access-control-allow-origin') ?? '',
    };
    return route.fulfill({ status: reply.status, headers, body: reply.body });
  }

  async #fetch(request: Request, isHome: boolean): Promise<Reply | undefined> {
    const headers = Object.fromEntries(
      Object.entries(request.headers()).filter(([name]) => PASSED_HEADER.test(name)),
    );
    const body = request.method() === 'POST' ? (request.postDataBuffer() ?? Buffer.alloc(0)) : undefined;
    let reply: Reply | undefined;
    this.#pending++;
    try {
      reply = await this.fetcher.get(request.url(), { mayLeave: true, headers, body });
      checkStatus(reply);
    } catch (error) {
      // Other refusals are routine, as when a page asks who is signed in.
      const { outcome } = endingOf(error);
      if (isHome && (outcome === 'challenge' || factsOf(outcome).retry === 'soon'))
        this.#failure ??= error as Error;
    } finally {
      this.#pending--;
    }
    return reply;
  }
}
