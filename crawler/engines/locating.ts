/** Turns an engine's knowledge of its own addresses into the answers that a crawl needs. */
import { webUrl } from '../read/addresses';
import type { Page } from '../read/page';
import type { Address, Place } from './engine';

/** Paths are relative to the forum's root. */
export interface Spot {
  kind: 'board' | 'thread';
  key: string;
  /** The first page. */
  path: string;
  /** What to fetch for the first page, if not `path`. */
  request?: string;
  /** 1 on the first page and more on each later one. Undefined for a permalink, which may lead to any page. */
  page?: number;
  /** This page, without sort orders, highlights or session ids. */
  pagePath?: string;
}

/** Takes a path below the root, without its leading slash. */
export type Locate = (path: string, query: URLSearchParams) => Spot | { kind: 'post' | 'front' } | undefined;

/** The spot of a numbered page, whose address is the first page's with a suffix. */
export function paged(
  kind: Spot['kind'],
  key: string,
  path: string,
  page: number | undefined,
  suffix: string,
): Spot {
  return { kind, key, path, page, pagePath: page !== undefined && page > 1 ? path + suffix : path };
}

/** The value of the first of these parameters that is a whole number. */
export function numberIn(query: URLSearchParams, ...names: string[]): string | undefined {
  return names.map((name) => query.get(name) ?? '').find((value) => /^\d+$/.test(value));
}

/** Without URL rewriting, several engines put the whole route in the query: `index.php?threads/x.1/`. */
export function routeOf(path: string, query: URLSearchParams): { prefix: string; route: string } {
  if (path.startsWith('index.php/')) return { prefix: 'index.php/', route: path.slice('index.php/'.length) };
  const [first = ''] = query.keys();
  if ((path !== 'index.php' && path !== '') || !first.includes('/')) return { prefix: '', route: path };
  return {
    prefix: first.startsWith('/') ? 'index.php?/' : 'index.php?',
    route: encodeURI(first.replace(/^\//, '')),
  };
}

const bareHost = (url: URL): string => url.host.replace(/^www\./, '');

export function isSameSite(one: URL, other: URL): boolean {
  return bareHost(one) === bareHost(other);
}

function isSpot(found: ReturnType<Locate>): found is Spot {
  return found !== undefined && 'key' in found;
}

/** One forum's addresses. */
export class Addresses {
  private readonly rootUrl: URL;

  constructor(
    readonly root: string,
    private readonly locateBelowRoot: Locate,
  ) {
    this.rootUrl = new URL(root);
  }

  locate(url: URL | undefined): ReturnType<Locate> {
    if (!url || !isSameSite(url, this.rootUrl)) return undefined;
    const folder = this.rootUrl.pathname;
    if (`${url.pathname}/` === folder) return { kind: 'front' };
    if (!url.pathname.startsWith(folder)) return undefined;
    const path = url.pathname.slice(folder.length);
    const found = this.locateBelowRoot(path, url.searchParams);
    const isFront = /^(?:index\.php)?$/.test(path) && !/[?&](?:action=|[^=&]*\/)/.test(url.search);
    return found ?? (isFront ? { kind: 'front' } : undefined);
  }

  spotAt(href: string | undefined, baseUrl: string, kind?: Spot['kind']): Spot | undefined {
    const found = this.locate(webUrl(href, baseUrl));
    return isSpot(found) && (!kind || found.kind === kind) ? found : undefined;
  }

  placeOf({ key, path, request = path }: Spot): Place {
    return { key, url: this.root + path, request: this.root + request };
  }

  classify(url: string): Address {
    const found = this.locate(webUrl(url, this.root));
    return isSpot(found) ? { kind: found.kind, ...this.placeOf(found) } : (found ?? { kind: 'other' });
  }
}

/** The folder under which the page's own address, or else most of its links, make sense to the engine. */
export function findRoot(page: Page, locate: Locate): string {
  const own = new URL(page.url);
  const ownFolder = folderOf(own, locate);
  if (ownFolder) return own.origin + ownFolder;
  const votes = new Map<string, number>();
  for (const { name, attribs } of page.elements) {
    const url = name === 'a' ? webUrl(attribs.href, page.baseUrl) : undefined;
    const folder = url && isSameSite(url, own) && folderOf(url, locate);
    if (folder) votes.set(folder, (votes.get(folder) ?? 0) + 1);
  }
  const [likeliest] = [...votes].sort((one, other) => other[1] - one[1]);
  return own.origin + (likeliest?.[0] ?? new URL('.', page.baseUrl).pathname);
}

const DEEPEST_ROOT = 200;

function folderOf({ pathname, searchParams }: URL, locate: Locate): string | undefined {
  for (let end = 1; end > 0 && end < DEEPEST_ROOT; end = pathname.indexOf('/', end) + 1)
    if (isSpot(locate(pathname.slice(end), searchParams))) return pathname.slice(0, end);
  return undefined;
}
