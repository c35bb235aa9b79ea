/** Tells threads and boards by the patterns that were learned from a forum's links. */
import { LRUCache } from 'lru-cache';
import type { LinkPattern, Profile } from '#core/crawl';
import type { Address, Place } from '../read';
import { withoutFragment, withoutSession } from '../read/addresses';

export interface Match extends Place {
  /** The address has nothing beyond the pattern, such as a page number or a sort order. */
  isExact: boolean;
}

const PAGE_SUFFIX = /\/page[-/_]?\d+(?:\.html?)?\/?$/i;
/** Keeps matching quick whatever a page links to. */
const LONGEST_ADDRESS = 2000;
const compiled = new LRUCache<string, RegExp>({ max: 2000, memoMethod: (source) => new RegExp(source) });

/** Without URL rewriting, the route goes on in the query: `index.php?/topic/12-slug/`. */
export function splitAddress(url: URL): { route: string; pairs: [name: string, value: string][] } {
  const pieces = url.search.slice(1).split('&').filter(Boolean);
  const bare = pieces[0] && !pieces[0].includes('=') ? `?${pieces.shift()}` : '';
  const pairs = pieces.map((piece): [string, string] => {
    const [name = '', ...value] = piece.split('=');
    return [name, value.join('=')];
  });
  return { route: url.pathname + bare, pairs };
}

export function matchPattern(url: URL, pattern: LinkPattern): Match | undefined {
  if (url.href.length > LONGEST_ADDRESS) return undefined;
  const { route, pairs } = splitAddress(url);
  const found = compiled.memo(`^${pattern.route}(?:/|$|(?=\\?))`).exec(route.replace(PAGE_SUFFIX, '/'));
  if (!found) return undefined;
  let id = found[1];
  for (const [name, source] of Object.entries(pattern.parameters)) {
    if (source === null) continue;
    const value = pairs.find(([other]) => other === name)?.[1];
    const parts = value === undefined ? null : compiled.memo(`^${source}$`).exec(value);
    if (!parts) return undefined;
    id ??= parts[1];
  }
  // What follows the match decides whether the address ends in a slash: `/topic/12/3` is a post of `/topic/12`.
  const path = route.endsWith('/') || route === found[0] ? found[0] : found[0].replace(/\/$/, '');
  const kept = pairs.filter(([name]) => Object.hasOwn(pattern.parameters, name));
  const query = kept.map((pair) => pair.join('=')).join('&');
  const address = url.origin + path + (query && (path.includes('?') ? '&' : '?') + query);
  return {
    key: id === undefined ? plainPlace(address).key : `${pattern.name}:${id}`,
    url: address,
    request: address,
    isExact: path === route && kept.length === pairs.length,
  };
}

/** The place of an address that no pattern explains. */
export function plainPlace(address: string): Place {
  const url = withoutFragment(withoutSession(address));
  const key = url
    .slice(new URL(url).origin.length)
    .replace(/%[\da-f]{2}/gi, (escape) => escape.toUpperCase())
    .replace(/(?<=.)\/$/, '');
  return { key, url, request: url };
}

export function classifyByPatterns(address: string, { root, listings, patterns }: Profile): Address {
  const url = URL.parse(withoutFragment(withoutSession(address)));
  if (url && listings.includes(url.href)) return { kind: 'front' };
  if (!url?.href.startsWith(root)) return { kind: 'other' };
  const kinds = [
    ['thread', patterns?.threads ?? []],
    ['board', patterns?.boards ?? []],
  ] as const;
  for (const [kind, ofKind] of kinds) {
    for (const pattern of ofKind) {
      const match = matchPattern(url, pattern);
      if (match) return { kind, key: match.key, url: match.url, request: match.request };
    }
  }
  return { kind: 'other' };
}
