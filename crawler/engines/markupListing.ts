/** Reads an engine's HTML listings, and finds the next page of a listing or a thread. */
import { createHash } from 'node:crypto';
import type { Element } from 'domhandler';
import { webUrl, withoutFragment, withoutSession } from '../read/addresses';
import { dateReader } from '../read/dates';
import { closest, select, selectOne, textOf } from '../read/dom';
import { headOf } from '../read/head';
import type { Page } from '../read/page';
import { titleOf } from '../read/title';
import type { ListedBoard, ListedThread, Listing, Place } from './engine';
import { isSameSite, type Addresses, type Spot } from './locating';

export interface ListingMarkup {
  /** The link on a thread's title. */
  thread: string;
  /** The nearest element around that link that holds all about the thread. */
  row: string;
  /** In a row: the number of replies, without the number of views. */
  replies: string;
  /** In a row: the time of the last post, in order of preference. */
  lastPost: string | readonly string[];
  /** The links to child boards. */
  board: string;
  name?: string;
}

export function readMarkupListing(
  page: Page,
  addresses: Addresses,
  markup: ListingMarkup,
): Listing | undefined {
  const here = addresses.locate(new URL(page.url));
  if (page.json !== undefined || here?.kind === 'thread' || here?.kind === 'post') return undefined;
  const board = addresses.spotAt(page.url, page.url, 'board');
  const linksTo = (kind: Spot['kind']): Element[] =>
    select(page, 'a[href]').filter(
      (link) => addresses.spotAt(link.attribs.href, page.baseUrl, kind) && textOf(link),
    );
  let threadLinks = select(page, markup.thread);
  let boardLinks = select(page, markup.board);
  // A theme may rename every class, but it keeps the engine's addresses.
  if (threadLinks.length + boardLinks.length === 0) {
    if (!here) return undefined;
    threadLinks = linksTo('thread');
  }
  if (here?.kind === 'front') boardLinks = [...boardLinks, ...linksTo('board')];

  const threads = new Map<string, ListedThread>();
  for (const link of threadLinks) {
    const place = linkedPlace(link, 'thread', page, addresses);
    if (place && !threads.has(place.key))
      threads.set(place.key, { ...place, title: textOf(link), ...activityOf(link, page, markup) });
  }
  const boards = new Map<string, ListedBoard>();
  for (const link of boardLinks) {
    const place = linkedPlace(link, 'board', page, addresses);
    if (place && place.key !== board?.key && !boards.has(place.key))
      boards.set(place.key, { ...place, name: textOf(link) });
  }
  return {
    name: board && (textOf(markup.name ? selectOne(page, markup.name) : undefined) || titleOf(page)),
    threads: [...threads.values()],
    boards: [...boards.values()],
    next: nextPage(page, addresses, board),
  };
}

/** Add-ons rewrite addresses beyond recognition. The markup still says what a link leads to, and its path is then the key. */
function linkedPlace(link: Element, kind: Spot['kind'], page: Page, addresses: Addresses): Place | undefined {
  const url = webUrl(link.attribs.href, page.baseUrl);
  if (!url || !isSameSite(url, new URL(addresses.root))) return undefined;
  const spot = addresses.spotAt(url.href, page.baseUrl, kind);
  if (spot) return addresses.placeOf(spot);
  if (addresses.locate(url)) return undefined;
  const address = withoutFragment(withoutSession(url.href));
  return { key: address.slice(url.origin.length), url: address, request: address };
}

function activityOf(
  link: Element,
  page: Page,
  markup: ListingMarkup,
): Pick<ListedThread, 'fingerprint' | 'activeAt'> {
  const row = closest(link, markup.row);
  if (!row) return {};
  const lastPost = selectOne(row, markup.lastPost);
  const time = dateReader(page).inElement(lastPost, 'a[href*=member], a[href*=profile], a[href*=user]');
  const signs = [
    /\d[\d,.]*k?/i.exec(textOf(selectOne(row, markup.replies)))?.[0],
    time?.isExact ? time.iso : undefined,
    // The link to the last post, which holds its id.
    ...select(row, 'a[href*="#"]').map((anchor) => /#\D*(\d+)$/.exec(anchor.attribs.href ?? '')?.[1]),
  ].filter(Boolean);
  return { fingerprint: signs.length ? fingerprintOf(signs) : undefined, activeAt: time?.iso };
}

export function fingerprintOf(signs: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(signs)).digest('base64url').slice(0, 12);
}

const NEXT_LINK =
  'a[rel=next][href], a.pagination_next, a.pageNav-jump--next, a.right-arrow[href], a.next.page-numbers, li.next > a, .lia-paging-page-next > a, a.Next';

/** The nearest later page that the page links to. Only links are followed, so a crawl never steps past the last page. */
export function nextPage(page: Page, addresses: Addresses, spot: Spot | undefined): string | undefined {
  if (!spot) return declaredNext(page);
  const current = spot.page ?? Infinity;
  // Parsing an address costs far more than looking for the key in it.
  const mark = spot.key.split('/').at(-1) ?? '';
  let nearest: Spot | undefined;
  for (const { name, attribs } of page.elements) {
    const { href } = attribs;
    if (
      href === undefined ||
      (name !== 'a' && attribs.rel !== 'next') ||
      !(href.includes(mark) || href.startsWith('?'))
    )
      continue;
    const other = addresses.spotAt(href, page.baseUrl, spot.kind);
    if (
      other?.key === spot.key &&
      other.page &&
      other.page > current &&
      other.page < (nearest?.page ?? Infinity)
    )
      nearest = other;
  }
  if (nearest) return addresses.root + (nearest.pagePath ?? nearest.path);
  const declared = spot.page === undefined ? undefined : declaredNext(page);
  return declared && !addresses.locate(new URL(declared)) ? declared : undefined;
}

function declaredNext(page: Page): string | undefined {
  const href = selectOne(page, NEXT_LINK)?.attribs.href ?? headOf(page).nextUrl;
  const url = webUrl(href || undefined, page.baseUrl);
  const next =
    url && isSameSite(url, new URL(page.url)) ? withoutFragment(withoutSession(url.href)) : undefined;
  return next === withoutFragment(withoutSession(page.url)) ? undefined : next;
}
