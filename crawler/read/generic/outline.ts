/** Measures a page once, so that judging any element later costs nothing more. */
import type { Element } from 'domhandler';
import { isElement, isText, selectOne } from '../dom';
import type { Page } from '../page';
import { hintsOf, type Hints } from './names';

export interface Block {
  element: Element;
  hints: Hints;
  /** Its place in document order. Its descendants follow it up to `end`. */
  index: number;
  end: number;
  parent: Block | undefined;
  previous: Block | undefined;
  next: Block | undefined;
  /** How many earlier siblings have its tag, counting only the run just before it. */
  rank: number;
  /** The length of all its text. */
  size: number;
  /** The length of what may be someone's words: not labels, names, dates or signatures. */
  words: number;
  /** Its own short runs of text. */
  lines: string[];
  /** What its own text counts for in `words`. */
  weight: number;
  ownWords: number;
  inLink: boolean;
  inQuote: boolean;
  inAside: boolean;
}

const UNREAD = new Set('head select textarea svg template nav input img br hr iframe option'.split(' '));
const LONGEST_LINE = 200;
const LINK_WEIGHT = 0.3;
const QUOTE_WEIGHT = 0.5;
const WIDE = /[\u3040-\u9fff\uac00-\ud7af]/g;

export function outlineOf(page: Page): Block[] {
  const blocks: Block[] = [];
  const visit = (element: Element, parent: Block | undefined, previous: Block | undefined): Block => {
    const block = newBlock(element, blocks.length, parent, previous);
    blocks.push(block);
    let last: Block | undefined;
    for (const child of element.children) {
      if (isText(child)) addText(block, child.data);
      else if (isElement(child) && isRead(child)) {
        last = visit(child, block, last);
        block.size += last.size;
      }
    }
    block.end = blocks.length - 1;
    return block;
  };
  let last: Block | undefined;
  for (const child of page.document.children) if (isElement(child)) last = visit(child, undefined, last);
  markAsides(blocks);
  discountLabels(blocks);
  return blocks;
}

/** A head that is never closed holds the whole page. */
function isRead(element: Element): boolean {
  return (
    !UNREAD.has(element.name) ||
    (element.name === 'head' && selectOne(element, 'body, div, table') !== undefined)
  );
}

function newBlock(
  element: Element,
  index: number,
  parent: Block | undefined,
  previous: Block | undefined,
): Block {
  const { name, attribs } = element;
  const id = attribs.id ? ` #${attribs.id.replace(/\d+/g, '')}` : '';
  const role = attribs.itemprop ?? attribs['data-role'] ?? attribs['data-testid'] ?? attribs.slot;
  const hints = hintsOf(`${role ? `@${role} ` : ''}${attribs.class ?? ''}${id}`.slice(0, 300));
  const inLink = name === 'a' && 'href' in attribs;
  const isQuote = (name === 'blockquote' && hints.body === 0) || hints.isQuote;
  const own =
    hints.isSignature || name === 'button' || name === 'label'
      ? 0
      : inLink
        ? LINK_WEIGHT
        : isQuote
          ? QUOTE_WEIGHT
          : 1;
  const block: Block = {
    element,
    hints,
    index,
    end: index,
    parent,
    previous,
    next: undefined,
    rank: previous?.element.name === name ? previous.rank + 1 : 0,
    size: 0,
    words: 0,
    lines: [],
    // A wrapper of a whole post may be named after the signature in it.
    weight: Math.min(own, hints.body === 1 && parent?.weight === 0 ? 1 : (parent?.weight ?? 1)),
    ownWords: 0,
    inLink: inLink || (parent?.inLink ?? false),
    inQuote: isQuote || name === 'pre' || name === 'code' || (parent?.inQuote ?? false),
    inAside: false,
  };
  if (previous) previous.next = block;
  return block;
}

/** An ideograph says about as much as three letters. */
export function lengthOf(text: string): number {
  return text.length + 2 * (text.match(WIDE)?.length ?? 0);
}

function addText(block: Block, data: string): void {
  const text = data.trim();
  if (!text) return;
  const length = lengthOf(text);
  block.size += length;
  block.ownWords += length * block.weight;
  if (text.length <= LONGEST_LINE && !block.inQuote) block.lines.push(text);
}

/** A wrapper of the whole page may be named after the sidebar in it, so an aside holds the lesser part of the text. */
function markAsides(blocks: Block[]): void {
  const total = blocks.reduce((sum, block) => (block.parent ? sum : sum + block.size), 0);
  for (const block of blocks) {
    const holdsTitle = (): boolean => selectOne(block.element, 'h1, main') !== undefined;
    block.inAside =
      (block.parent?.inAside ?? false) || (block.hints.isAside && block.size < total * 0.6 && !holdsTitle());
  }
}

/** A short text that recurs in the same kind of element is the theme's: "Reply", "Posts:". */
function discountLabels(blocks: Block[]): void {
  const counts = new Map<string, number>();
  const keyOf = (block: Block, line: string): string => block.element.name + line.replace(/\d+/g, '');
  const keys = blocks.map((block) => block.lines.map((line) => keyOf(block, line)));
  for (const key of keys.flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
  blocks.forEach((block, at) =>
    block.lines.forEach((line, nth) => {
      if ((counts.get(keys[at]?.[nth] ?? '') ?? 0) >= 3)
        block.ownWords -= lengthOf(line) * block.weight * 0.9;
    }),
  );
}

/** Adds up `words`, once names and dates have been taken out of `ownWords`. */
export function sumWords(blocks: Block[]): void {
  for (const block of blocks.toReversed()) {
    block.words += Math.max(block.ownWords, 0);
    if (block.parent) block.parent.words += block.words;
  }
}

export function holds(outer: Block, inner: Block): boolean {
  return outer.index <= inner.index && inner.index <= outer.end;
}

/** The same for the elements that play one part in each post. */
export function kindOf(block: Block | undefined): string {
  return block ? `${block.element.name}.${block.hints.tokens[0] ?? ''}` : '';
}
