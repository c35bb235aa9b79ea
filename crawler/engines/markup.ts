/** Builds an engine from a description of its addresses and its markup. */
import type { Element } from 'domhandler';
import { webUrl, withoutFragment, withoutSession } from '../read/addresses';
import { readBody } from '../read/body';
import { dateReader } from '../read/dates';
import { closest, matches, parentOf, select, selectOne, textOf } from '../read/dom';
import { headOf } from '../read/head';
import type { Page } from '../read/page';
import { finishPosts, type FoundPost } from '../read/posts';
import { siteNameOf, titleOf } from '../read/title';
import type { Engine, ThreadPage } from './engine';
import { Addresses, findRoot, type Locate, type Spot } from './locating';
import { nextPage, readMarkupListing, type ListingMarkup } from './markupListing';

/** A list of selectors is in order of preference. */
type Selectors = string | readonly string[];

export interface PostMarkup {
  /** The element around one post. */
  box: string;
  body: Selectors;
  /** Matches the opening post's box, where that has markup of its own for a theme to replace. */
  opening?: string;
  /** The forum's id. The default is the number that ends the box's `id`. */
  id?(box: Element, body: Element): string | undefined;
  /** Sought outside the body. A `data-author` on the box comes first. */
  author: Selectors;
  /** The element with the date, or a function that finds it. */
  date: Selectors | ((box: Element) => Element | undefined);
  /** What the date's element holds beside the date. */
  besideDate?: string;
  /** What the body holds beside the post. */
  besideWords?: string;
  /** Matches the box of an accepted answer, or something in it. */
  accepted?: string;
  /** Relative to the root. */
  permalink(id: string, thread: Spot | undefined): string | undefined;
}

export interface Markup {
  name: string;
  detect(page: Page): boolean;
  locate: Locate;
  /** Where the root cannot be told from the engine's addresses. */
  root?(page: Page): string | undefined;
  /** The listings that lead to every thread, relative to the root. The default is the root. */
  listings?(page: Page): string[];
  /** The listing of recent threads, relative to the root. */
  recent?: string;
  title?: Selectors;
  /** The links of the breadcrumb trail. */
  trail: string;
  tags?: string;
  post: PostMarkup;
  listing: ListingMarkup;
}

export function markupEngine(markup: Markup): Engine {
  const addresses = (root: string): Addresses => new Addresses(root, markup.locate);
  return {
    name: markup.name,
    detect: (page) => markup.detect(page),
    site(page) {
      const root = markup.root?.(page) ?? findRoot(page, markup.locate);
      const listings = (markup.listings?.(page) ?? ['']).map((path) => new URL(path, root).href);
      return { root, name: siteNameOf(page), listings, recent: markup.recent && root + markup.recent };
    },
    classify: (url, root) => addresses(root).classify(url),
    readListing: (page, root) => readMarkupListing(page, addresses(root), markup.listing),
    readThread: (page, root) => readMarkupThread(page, addresses(root), markup),
  };
}

export function trailingNumber(text: string | undefined): string | undefined {
  return /(?<!\d)\d+$/.exec(text ?? '')?.[0];
}

function readMarkupThread(page: Page, addresses: Addresses, markup: Markup): ThreadPage | undefined {
  const asked = addresses.locate(new URL(page.url));
  if (page.json !== undefined || asked?.kind === 'board') return undefined;
  const head = headOf(page);
  const spot = threadSpot(page, addresses, markup);
  const boxes = select(page, markup.post.box);
  const found = boxes.flatMap((box) => readPost(box, page, markup.post) ?? []);
  // Profiles and search results show posts too, and a front page may show news.
  if (!spot && (found.length === 0 || asked?.kind === 'front' || !found.some((post) => post.id)))
    return undefined;
  for (const post of found) {
    const path = post.id && markup.post.permalink(post.id, spot);
    if (path) post.url = addresses.root + path;
  }
  const next = nextPage(page, addresses, spot);
  const { opening } = markup.post;
  const lacksOpening =
    opening !== undefined &&
    spot?.page === 1 &&
    !boxes.some((box) => matches(box, opening) && selectOne(box, markup.post.body));
  return {
    place: spot && addresses.placeOf(spot),
    canonicalUrl: head.canonicalUrl,
    title:
      textOf(markup.title ? selectOne(page, markup.title) : undefined, '.label, .label-append, .prefix') ||
      titleOf(page),
    siteName: head.siteName,
    category: categoryOf(page, addresses, markup.trail),
    tags: markup.tags ? listOf(select(page, markup.tags).map((tag) => textOf(tag))) : undefined,
    ...finishPosts(found),
    isPartial: lacksOpening || !found.some((post) => post.author) || !found.some((post) => post.time),
    isFirst: spot ? spot.page === 1 : head.previousUrl === undefined,
    next: next ? [next] : [],
    readBy: markup.name,
  };
}

export function listOf(names: string[]): string[] | undefined {
  return names.some(Boolean) ? [...new Set(names.filter(Boolean))] : undefined;
}

/** A permalink's page names its thread in the canonical address or the title's link, but not surely its page number. */
function threadSpot(page: Page, addresses: Addresses, markup: Markup): Spot | undefined {
  const own = addresses.spotAt(page.url, page.url, 'thread');
  if (own) return own;
  const canonical = addresses.spotAt(headOf(page).canonicalUrl, page.url, 'thread');
  if (canonical && addresses.locate(new URL(page.url))?.kind !== 'post') return canonical;
  const title = markup.title ? selectOne(page, markup.title) : undefined;
  const link = title && (closest(title, 'a') ?? selectOne(title, 'a'));
  const named = canonical ?? addresses.spotAt(link?.attribs.href, page.baseUrl, 'thread');
  return named && { ...named, page: undefined };
}

function readPost(box: Element, page: Page, markup: PostMarkup): FoundPost | undefined {
  const body = selectOne(box, markup.body);
  // A box around other boxes, as in a threaded view, must not claim their words.
  if (!body || closest(parentOf(body), markup.box) !== box) return undefined;
  const date = typeof markup.date === 'function' ? markup.date(box) : selectOne(box, markup.date, body);
  const { accepted, besideWords } = markup;
  return {
    id: markup.id ? markup.id(box, body) : trailingNumber(box.attribs.id),
    author:
      closest(box, '[data-author]')?.attribs['data-author'] ||
      textOf(selectOne(box, markup.author, body), 'button'),
    time: dateReader(page).inElement(date, markup.besideDate),
    body: readBody(body.children, page.baseUrl, besideWords ? select(body, besideWords) : []),
    accepted:
      accepted !== undefined && (matches(box, accepted) || selectOne(box, accepted, body) !== undefined),
  };
}

function categoryOf(page: Page, addresses: Addresses, trail: string): string | undefined {
  const own = withoutFragment(withoutSession(page.url));
  const links = select(page, trail).filter((link) => textOf(link));
  const board =
    links.findLast((link) => addresses.spotAt(link.attribs.href, page.baseUrl, 'board')) ??
    links.slice(1).findLast((link) => {
      const url = webUrl(link.attribs.href, page.baseUrl);
      return url && url.href !== own && !addresses.locate(url);
    });
  return textOf(board) || undefined;
}
