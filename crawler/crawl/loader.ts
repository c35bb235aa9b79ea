import type { KeptPage, Validators } from '#core/crawl';
import type { Reply } from '../fetch/exchange';
import type { Fetcher, GetOptions } from '../fetch/fetcher';
import { MOST_TAGS } from '../fetch/limits';
import { Refusal } from '../fetch/refusal';
import { excuseOf, isChallenge } from '../fetch/signs';
import { parsePage, withoutSession, type Fetched, type Page } from '../read';

export interface Loaded {
  page: Page;
  validators: Validators;
  robotsTag?: string;
}

const READABLE_TYPE = /^$|html|json|xml|text\/plain/i;
const MOST_API_REDIRECTS = 2;

/** Turns addresses into parsed pages for one job, and every other response into a named outcome. */
export class Loader {
  /** Whether pages go through a browser. */
  isRendering = false;
  /** Whether pages are kept for a later job. */
  isKeeping = false;
  readonly #kept = new Map<string, KeptPage>();
  readonly #deadline: number;

  constructor(
    readonly fetcher: Fetcher,
    budgetMs: number,
    kept: readonly KeptPage[] = [],
  ) {
    this.#deadline = Date.now() + budgetMs;
    for (const page of kept) this.#keep(page);
  }

  /** Whether another request can start within the job's time. */
  get hasTime(): boolean {
    return Date.now() + this.fetcher.waitMs < this.#deadline;
  }

  get kept(): KeptPage[] {
    return [...new Set(this.#kept.values())];
  }

  /** Returns a page that was already fetched as a browser shows it. The other pages fetched so far are forgotten. */
  async startRendering(page: Page): Promise<Page> {
    const kept = this.#kept.get(page.url);
    const rendered = await this.#render(page);
    this.isRendering = true;
    this.#kept.clear();
    if (kept) this.#keep({ ...kept, source: rendered.source, validators: {} });
    return rendered;
  }

  async load(request: string, options: GetOptions = {}): Promise<Loaded> {
    const kept = this.#kept.get(request);
    if (kept) return fromKept(kept);

    let reply = await this.fetcher.get(request, options);
    // NodeBB's API redirects with status 200 and a header of its own.
    for (let hops = 0; hops < MOST_API_REDIRECTS && reply.header('x-redirect'); hops++)
      reply = await this.fetcher.get(apiTarget(reply), options);
    checkStatus(reply);
    const contentType = reply.header('content-type') ?? '';
    if (!READABLE_TYPE.test(contentType)) throw new Refusal('not-a-page');

    let page = parseWithinCap({ url: withoutSession(reply.url), body: reply.body, contentType });
    if (isChallenge(page)) throw new Refusal('challenge');
    const isRendered = this.isRendering && page.json === undefined;
    if (isRendered) page = await this.#render(page);
    // The shell of a rendered page stays the same when its posts change.
    const validators = isRendered ? {} : validatorsOf(reply);
    const robotsTag = reply.header('x-robots-tag');
    if (this.isKeeping) {
      const { url, source, fetchedAt } = page;
      this.#keep({ request, url, source, fetchedAt: fetchedAt.getTime(), validators, robotsTag });
    }
    return { page, validators, robotsTag };
  }

  #keep(page: KeptPage): void {
    this.#kept.set(page.request, page).set(page.url, page);
  }

  async #render(page: Page): Promise<Page> {
    const { render } = await import('../render/render');
    return parseWithinCap({ url: page.url, body: await render(page, this.fetcher) });
  }
}

/** A tree takes a hundred times the memory of its tags, so the cap on bytes alone would let one page fill the heap. */
function parseWithinCap(fetched: Fetched): Page {
  const { body } = fetched;
  for (let at = 0, tags = 0; body.length > MOST_TAGS && (at = body.indexOf('<', at) + 1) > 0;)
    if (++tags > MOST_TAGS) throw new Refusal('too-large', `over ${MOST_TAGS} tags`);
  return parsePage(fetched);
}

function fromKept({ url, source, fetchedAt, validators, robotsTag }: KeptPage): Loaded {
  return { page: parsePage({ url, body: source, fetchedAt: new Date(fetchedAt) }), validators, robotsTag };
}

/** The header names a page, whose twin lies under the same `/api`. */
function apiTarget(reply: Reply): string {
  const target = new URL(reply.header('x-redirect') ?? '', reply.url);
  if (target.pathname.endsWith('/login')) throw new Refusal('needs-login');
  const folder = /^(.*?)\/api\//.exec(new URL(reply.url).pathname)?.[1];
  if (folder !== undefined && !target.pathname.startsWith(`${folder}/api/`))
    target.pathname = `${folder}/api${target.pathname.slice(folder.length)}`;
  return target.href;
}

export function validatorsOf(reply: Reply): Validators {
  return { etag: reply.header('etag'), lastModified: reply.header('last-modified') };
}

export function checkStatus(reply: Reply): void {
  const { status } = reply;
  const detail = `HTTP ${status}`;
  if (reply.header('cf-mitigated') === 'challenge' || reply.header('x-amzn-waf-action'))
    throw new Refusal('challenge');
  if (status < 300) return;
  if (status === 304) throw new Refusal('unchanged');
  if (status === 404 || status === 410) throw new Refusal('not-found', detail);
  if (status === 401) throw new Refusal('needs-login', detail);
  if (status === 429) throw new Refusal('rate-limited', detail);
  const page = parseWithinCap({
    url: reply.url,
    body: reply.body,
    contentType: reply.header('content-type'),
  });
  if (isChallenge(page) && !/access denied/i.test(page.source)) throw new Refusal('challenge');
  if (status >= 500 || status === 408) throw new Refusal('server-error', detail);
  throw new Refusal(excuseOf(page)?.outcome ?? 'blocked', detail);
}
