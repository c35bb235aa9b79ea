/** Finds a listing's or a thread's other pages among its links, with no knowledge of the forum. */
import type { Element } from 'domhandler';
import type { Address, Page } from '../read';
import { parentOf, textOf } from '../read/dom';
import { linkAt, type Link } from './links';
import { splitAddress } from './patterns';

type Classify = (url: string) => Address;

const NEXT_WORD =
  /^(?:next(?: page)?|older(?: \w+)?|(?:load|show) more(?: \w+)?|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|próxim[ao]|successiv[ao]|volgende|następna|nästa|далее|след(?:\.|ующая)?|впер[её]д|下一[页頁]|次(?:へ|のページ)?|다음|)\s*[>›»→]?$/i;
const PAGER_NAME = /pag(?:e|in)/i;
const PAGING_WORD = /^(?:page|pg|pn|p|s|st|start|offset|seite|index|html?)$/i;
const ORDER_NAME = /sort|order|mode|print/i;

interface Step {
  isForward: boolean;
  /** How many numbers the first address has that the second lacks. */
  dropped: number;
  /** It only adds a 1, which names the second page where pages count from 0. */
  mayBeSamePage: boolean;
}

/** The words and numbers of an address, in order. */
function tokensOf(url: URL, names?: Set<string>): string[] {
  const { route, pairs } = splitAddress(url);
  const kept = pairs.filter(([name, value]) => !names || names.has(name) || /^\d+$/.test(value));
  return `${route}?${kept.sort().flat().join('=')}`.toLowerCase().match(/(?:%[\da-f]{2}|[a-z])+|\d+/g) ?? [];
}

/** How the page number goes from one address to the other, or undefined if they differ in more than that. */
function stepBetween(from: URL, to: URL): Step | undefined {
  // Pagers carry along a language or a filter, which the other address may lack.
  const shared = new Set([...from.searchParams.keys()].filter((name) => to.searchParams.has(name)));
  const added = tokensOf(to, shared);
  const removed = tokensOf(from, shared).filter((token) => {
    const index = added.indexOf(token);
    return index < 0 || added.splice(index, 1).length === 0;
  });
  const isNumber = (token: string): boolean => /^\d/.test(token);
  const [before, after] = [removed.filter(isNumber), added.filter(isNumber)];
  const words = [...removed, ...added].filter((token) => !isNumber(token));
  const names = [...to.searchParams.keys(), ...from.searchParams.keys()]
    .join()
    .toLowerCase()
    .split(/[^a-z]+/);
  if (words.some((word) => !PAGING_WORD.test(word) && !names.includes(word))) return undefined;
  if (before.length + after.length === 0 || (before.length > 1 && after.length > 1)) return undefined;
  const largest = (numbers: string[]): number => Math.max(0, ...numbers.map(Number));
  return {
    isForward: largest(after) > largest(before),
    dropped: before.length,
    mayBeSamePage: before.length === 0 && largest(after) === 1,
  };
}

function isInPager(element: Element): boolean {
  let around: Element | undefined = element;
  for (let depth = 0; around && depth < 4; depth++, around = parentOf(around))
    if (PAGER_NAME.test(`${around.attribs.class} ${around.attribs.id} ${around.attribs['aria-label']}`))
      return true;
  return false;
}

function keyOf(address: Address): string | undefined {
  return 'key' in address ? `${address.kind} ${address.key}` : undefined;
}

/** Parsing an address costs far more than looking at the link, so only likely ones are parsed. */
function linksWhere(page: Page, isLikely: (element: Element, text: string) => boolean): Link[] {
  return page.elements.flatMap((element) => {
    const isLink = element.name === 'a' || element.name === 'link';
    return (isLink && isLikely(element, textOf(element)) && linkAt(element, page)) || [];
  });
}

function saysNext({ attribs }: Element, text: string): boolean {
  const label = attribs['aria-label'] ?? attribs.title;
  return (
    [text, label].some((words) => words && NEXT_WORD.test(words)) ||
    /(?:^|[\s_-])next(?:$|[\s_-])/i.test(attribs.class ?? '')
  );
}

/** `number` is this page's, counted from 1. Only links are followed, so a crawl never steps past the last page. */
export function nextPageOf(page: Page, number: number, classify: Classify): string | undefined {
  const here = new URL(page.url);
  const own = keyOf(classify(page.url));
  const isDeclared = ({ attribs }: Element): boolean => /\bnext\b/i.test(attribs.rel ?? '');
  const isNumbered = (text: string): boolean =>
    text.length < 16 && /^(?:\p{L}+ )?\[?(\d+)\]?$/u.exec(text)?.[1] === String(number + 1);
  let best: { url: string; score: number } | undefined;
  for (const link of linksWhere(
    page,
    (element, text) => isDeclared(element) || isNumbered(text) || saysNext(element, text),
  )) {
    const { element, text, url } = link;
    const step = stepBetween(here, url);
    const other = keyOf(classify(url.href));
    const isSamePlace = own !== undefined && other === own;
    const isReordered = [...url.searchParams.keys()].some(
      (name) => ORDER_NAME.test(name) && !here.searchParams.has(name),
    );
    // A slug may be missing from a pager's links, but a page number never is.
    const isLater = step
      ? step.isForward
      : isSamePlace && (isNumbered(text) || isDeclared(element)) && url.href !== here.href;
    // A disabled arrow points at the page itself.
    if (!isLater || (step?.mayBeSamePage && !/[\p{L}\d]/u.test(text))) continue;
    // A plain "Next" may lead to the next thread. Only a later page has a page number to give up.
    const mayBeNeighbour =
      own !== undefined && other !== undefined ? !isSamePlace : (step?.dropped ?? 0) > (number === 1 ? 0 : 1);
    if (
      mayBeNeighbour &&
      !(isNumbered(text) && (isInPager(element) || step?.dropped === 0 || own === undefined))
    )
      continue;
    if (!isSamePlace && other?.startsWith('thread') && !own?.startsWith('thread')) continue;
    const score =
      Number(isNumbered(text)) * 2 +
      Number(isDeclared(element)) * 2 +
      Number(isInPager(element)) * 2 +
      Number(Boolean(step)) +
      Number(saysNext(element, text)) -
      Number(link.hasFragment) * 2 -
      Number(isReordered);
    if (score >= 2 && score > (best?.score ?? 0)) best = { url: url.href, score };
  }
  return best?.url;
}

/** Undefined if this is the first page, as far as its links show. */
export function firstPageOf(page: Page, classify: Classify): string | undefined {
  const here = new URL(page.url);
  const own = keyOf(classify(page.url));
  const isFirst = ({ attribs }: Element, text: string): boolean =>
    /^(?:page )?\[?1\]?$|^[«\s]*first(?: page)?$/i.test(text) ||
    /\b(?:first|start)\b/.test(attribs.rel ?? '');
  const first = linksWhere(page, isFirst).find(({ url, element, hasFragment }) => {
    const step = stepBetween(url, here);
    const isSamePlace = own === undefined || keyOf(classify(url.href)) === own;
    return step?.isForward && isSamePlace && (isInPager(element) || !hasFragment);
  });
  return first?.url.href;
}
