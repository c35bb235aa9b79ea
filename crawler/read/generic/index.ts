/** Reads a thread from a page of unknown software, by its repeated structure. */
import type { Element } from 'domhandler';
import type { ThreadPage } from '../../engines/engine';
import { webUrl } from '../addresses';
import { readBody } from '../body';
import { isElement, select, textOf } from '../dom';
import { headOf } from '../head';
import type { Page } from '../page';
import { finishPosts, type FoundPost } from '../posts';
import { titleOf } from '../title';
import { authorsOf, datesOf, declaredAuthor, unmarkedAuthor } from './bylines';
import { commonKind, findPosts } from './findPosts';
import { identify } from './identity';
import { marksOf, type Mark, type PageMarks } from './marks';
import { holds, outlineOf, sumWords, type Block } from './outline';
import { around, type Slot } from './slots';

export const GENERIC = 'generic';

/** Profiles and search results show posts from many threads. */
const NO_THREAD =
  /\/(?:users?|members?|profiles?|search|calendar)(?:\.\w+)?(?:$|\/(?!.*\b(?:topics?|threads?|comments|posts?|t)\/\w))/i;

/** Undefined if the page shows no posts. */
export function readGenericThread(page: Page, knownKind?: string): ThreadPage | undefined {
  if (/^(?:rss|feed|urlset|sitemapindex)$/.test(page.elements[0]?.name ?? '')) return undefined;
  const blocks = outlineOf(page);
  const marks = marksOf(blocks, page);
  sumWords(blocks);
  const title = titleOf(page);
  const slots = withoutCopies(findPosts(blocks, marks, title, knownKind), marks);
  if (slots.length === 0) return undefined;

  const authors = authorsOf(slots, marks.authors);
  const dates = datesOf(slots, marks.dates);
  const identities = identify(slots, blocks, page);
  const accepted = slots.map(isAccepted);
  const isMarkOfAll = accepted.every(Boolean);
  const found = slots.map((slot, at): FoundPost => {
    const skip = besideWords(slot, blocks, [authors[at], dates[at]]);
    return {
      ...identities[at],
      author: declaredAuthor(slot) ?? authors[at]?.text ?? unmarkedAuthor(slot, blocks),
      time: dates[at]?.time,
      body: readBody(slot.body.element.children, page.baseUrl, skip),
      accepted: accepted[at] && !isMarkOfAll,
    };
  });
  // Among posts with bylines, one with none is an advertisement or a row of buttons.
  const hasBylines = found.filter(({ author, time }) => author && time).length > found.length * 0.7;
  const posts = found.filter(
    ({ id, author, time, body }) => (body.text || body.quotes || id) && (!hasBylines || author || time),
  );
  const isByOneWriter = posts.every(({ author }) => author === posts[0]?.author);
  if (
    posts.length === 0 ||
    ((isByOneWriter || posts.length < 3) && NO_THREAD.test(new URL(page.url).pathname))
  )
    return undefined;
  const { canonicalUrl, siteName } = headOf(page);
  return {
    canonicalUrl,
    title,
    siteName,
    category: categoryOf(page, title),
    tags: tagsOf(page),
    ...finishPosts(posts),
    bodyKind: commonKind(slots),
    next: [],
    readBy: GENERIC,
  };
}

/** Themes show a post twice: folded and unfolded, or once more for browsers without scripts. The copy with a date is kept. */
function withoutCopies(slots: Slot[], marks: PageMarks): Slot[] {
  const timeOf = (slot: Slot): string | undefined => around(slot, marks.dates)[0]?.time.iso;
  const lastOfSize = new Map<number, Slot>();
  const copies = new Set<Slot>();
  for (const slot of slots) {
    const other = lastOfSize.get(slot.body.size);
    lastOfSize.set(slot.body.size, slot);
    if (!other || textOf(other.body.element) !== textOf(slot.body.element)) continue;
    const [earlier, later] = [timeOf(other), timeOf(slot)];
    const [name, otherName] = [slot, other].map((one) => around(one, marks.authors).at(-1)?.text);
    if (
      earlier === undefined
        ? slot.body.words > 40
        : earlier === later && (name === otherName || slot.body.words > 40)
    )
      copies.add(earlier ? slot : other);
  }
  return slots.filter((slot) => !copies.has(slot));
}

const ACCEPTED =
  /(?:^|[\s_-])(?:accepted-?(?:answer|solution)?|best-?_?answer|solution|is-?solution)(?:$|\s)/i;

function isAccepted({ body, box }: Slot): boolean {
  for (let block: Block | undefined = body; block && holds(box, block); block = block.parent) {
    const { itemprop = '', class: classes = '' } = block.element.attribs;
    if (ACCEPTED.test(`${itemprop} ${classes.replace(/\S*(?:not|has|no|un)-?accepted\S*/gi, '')}`))
      return true;
  }
  return false;
}

/** The buttons, names and dates that a theme puts in the same element as the words. */
function besideWords({ body }: Slot, blocks: Block[], byline: (Mark | undefined)[]): Element[] {
  const skip: Element[] = [];
  for (const block of blocks.slice(body.index + 1, body.end + 1)) {
    const isLabel =
      block.parent === body &&
      block.element.name === 'div' &&
      block.words < block.size * 0.15 &&
      block.size < body.size;
    if (!block.inQuote && block.words < 40 && (block.hints.isControls || isLabel)) skip.push(block.element);
  }
  for (const mark of byline) {
    let block = mark?.block;
    if (!block || block === body || !holds(body, block) || block.words > 40) continue;
    while (block.parent && block.parent !== body && block.parent.words < Math.min(40, body.words / 2))
      block = block.parent;
    skip.push(block.element);
    const avatars =
      mark === byline[0]
        ? body.element.children.slice(0, body.element.children.indexOf(block.element) + 1)
        : [];
    if (avatars.length < 8) skip.push(...avatars.filter(isElement).filter(({ name }) => name === 'img'));
  }
  return skip;
}

function categoryOf(page: Page, title: string): string | undefined {
  const links: Element[] = [];
  for (const element of page.elements) {
    const { class: classes = '', id = '', itemtype = '' } = element.attribs;
    if (!/breadcrumb/i.test(classes + id + itemtype) || element.name === 'body') continue;
    links.push(...select(element, 'a[href]'));
    if (links.length > 1) break;
  }
  const names = links
    .slice(1)
    .filter((link) => webUrl(link.attribs.href, page.baseUrl)?.href !== page.url)
    .map((link) => textOf(link));
  return names.findLast((name) => /\p{L}/u.test(name) && name !== title && name.length < 80);
}

const MOST_TAGS = 10;

/** More than a few are a cloud of the whole site's tags. */
function tagsOf(page: Page): string[] | undefined {
  const tags = new Set(
    select(page, 'a[rel~=tag]')
      .map((link) => textOf(link))
      .filter(Boolean),
  );
  return tags.size > 0 && tags.size <= MOST_TAGS ? [...tags] : undefined;
}
