/** Reads the listings of a forum that no engine knows. */
import type { Element } from 'domhandler';
import type { LinkPattern, Profile } from '#core/crawl';
import { digestOf } from '../crawl/digest';
import type { ListedBoard, ListedThread, Listing, Page } from '../read';
import { withoutSession } from '../read/addresses';
import { exactTimeOf } from '../read/dates';
import { isText, parentOf, select, textOf } from '../read/dom';
import { titleOf } from '../read/title';
import { isBoardTool, isPerson } from './groups';
import { hasWords, isInFrame, linksOf, slotOf, type Link } from './links';
import { matchPattern, type Match } from './patterns';

interface Listed {
  link: Link;
  match: Match;
}

const ROW_DEPTH = 8;
const VIEWS = /view|hits|read/i;

function matchesIn(page: Page, patterns: readonly LinkPattern[]): Listed[] {
  return linksOf(page).flatMap((link) => {
    for (const pattern of link.element.name === 'a' && hasWords(link) ? patterns : []) {
      const match = matchPattern(link.url, pattern);
      if (match && (!pattern.slots || (pattern.slots.includes(slotOf(link)) && !isPerson(link))))
        return { link, match };
    }
    return [];
  });
}

/** One link for each place that the page itself lists, in its order: the title's, where there are several. */
export function listedBy(page: Page, patterns: readonly LinkPattern[], { withFrame = false } = {}): Listed[] {
  const worth = ({ link, match }: Listed): number =>
    (match.isExact && !link.hasFragment ? 1e6 : 0) + link.text.length;
  const best = new Map<string, Listed>();
  for (const listed of matchesIn(page, patterns)) {
    if (!withFrame && isInFrame(listed.link)) continue;
    const other = best.get(listed.match.key);
    if (!other || worth(listed) > worth(other)) best.set(listed.match.key, listed);
  }
  return [...best.values()];
}

export function readLinks(page: Page, { root, listings, patterns }: Profile): Listing {
  const isFront = listings.includes(page.url);
  const isInside = ({ match }: Listed): boolean => match.url.startsWith(root);
  const inContent = listedBy(page, patterns?.threads ?? []).filter(isInside);
  const boards = listedBy(page, patterns?.boards ?? [], { withFrame: isFront }).filter(isInside);
  // A theme may call the wrapper of the whole list a widget.
  const threads =
    inContent.length + boards.length > 0
      ? inContent
      : listedBy(page, patterns?.threads ?? [], { withFrame: true }).filter(isInside);

  const own = patterns?.boards.map((pattern) => matchPattern(new URL(page.url), pattern)).find(Boolean);
  const threadLinks = new Set(threads.map(({ link }) => link));
  const rows = rowsOf([...threadLinks]);
  return {
    name: isFront ? undefined : titleOf(page),
    threads: threads.map(({ link, match: { key, url, request } }, index): ListedThread => {
      return { key, url, request, title: link.text, ...activityOf(rows[index]) };
    }),
    boards: boards
      .filter(({ link, match }) => match.key !== own?.key && !threadLinks.has(link) && !isBoardTool(link.url))
      .filter(({ link, match }) => match.isExact || !link.hasFragment)
      .map(({ link, match: { key, url, request } }): ListedBoard => ({ key, url, request, name: link.text })),
  };
}

/** For an engine whose theme hides the rows of a listing. `keyOf` names the thread that an address leads to. */
export function withActivity(
  page: Page,
  threads: ListedThread[],
  keyOf: (url: string) => string | undefined,
): ListedThread[] {
  const titles = new Map<string | undefined, Link>();
  for (const link of linksOf(page).filter(hasWords)) {
    const key = keyOf(link.url.href);
    if (link.text.length > (titles.get(key)?.text.length ?? 0)) titles.set(key, link);
  }
  const found = threads.flatMap(({ key }) => titles.get(key) ?? []);
  const rows = new Map(rowsOf(found).map((row, index) => [found[index], row]));
  return threads.map((thread) => ({ ...thread, ...activityOf(rows.get(titles.get(thread.key))) }));
}

/** For each link, the largest element around it that holds no other. */
function rowsOf(listed: Link[]): Element[] {
  const ancestry = (link: Link): Element[] => {
    const chain = [link.element];
    for (let around = parentOf(link.element); around && chain.length <= ROW_DEPTH; around = parentOf(around))
      chain.push(around);
    return chain;
  };
  const chains = listed.map(ancestry);
  const holds = new Map<Element, number>();
  for (const element of chains.flat()) holds.set(element, (holds.get(element) ?? 0) + 1);
  return chains.flatMap((chain) => {
    const alone = chain.filter((element) => holds.get(element) === 1 && element.name !== 'body');
    // A lone thread has the whole page to itself.
    return (
      alone.find(({ name }) => name === 'tr') ??
      (listed.length > 1 ? alone.at(-1) : alone.findLast(({ name }) => name === 'li')) ??
      alone.slice(0, 3).slice(-1)
    );
  });
}

/** A reply changes a row's links, exact times or counts. Views change anyway, and so do times such as "2 hours ago". */
function activityOf(row: Element | undefined): Pick<ListedThread, 'fingerprint' | 'activeAt'> {
  if (!row) return {};
  const elements = select(row, '*');
  const times = elements.flatMap((element) => exactTimeOf(element)?.iso ?? []).sort();
  const counts = elements.flatMap((element) => {
    const own = element.children.map((child) => (isText(child) ? child.data : '')).join('');
    const [, digits, word = ''] =
      /^\s*(\d[\d,.]*k?)\s*(repl\w*|posts?|answers?|comments?|views?)?\s*$/i.exec(own) ?? [];
    if (!digits || element.attribs.href?.includes('page')) return [];
    const beside = textOf(parentOf(element));
    const names = [
      word,
      element.attribs.class,
      parentOf(element)?.attribs.class,
      textOf(element),
      beside.length < 20 && beside,
    ].join(' ');
    return {
      value: Number(digits.replace(/[,.]/g, '').replace(/k/i, '000')),
      isViews: VIEWS.test(names.replace(/thread/gi, '')),
    };
  });
  // Where nothing is labelled, the views are the largest of several numbers.
  const largest =
    counts.length > 1 && !counts.some(({ isViews }) => isViews)
      ? counts.toSorted((a, b) => b.value - a.value)[0]
      : undefined;
  const signs = [
    times,
    counts.filter((count) => !count.isViews && count !== largest).map(({ value }) => value),
    elements.flatMap(({ attribs }) => (attribs.href ? withoutSession(attribs.href) : [])),
  ];
  return { fingerprint: digestOf(signs), activeAt: times.at(-1) };
}
