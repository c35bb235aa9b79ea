/** Queries and text for a parsed page. */
import type { AnyNode, Element, ParentNode, Text } from 'domhandler';
import { ElementType } from 'htmlparser2';
import type { Page } from './page';
import { candidatesFor, testFor, type Test } from './selectors';

/** Scripts and styles are not elements in this sense: they hold nothing to read. */
export function isElement(node: AnyNode | null): node is Element {
  return node?.type === ElementType.Tag;
}

export function isText(node: AnyNode | null): node is Text {
  return node?.type === ElementType.Text;
}

export function parentOf(node: AnyNode): Element | undefined {
  return isElement(node.parent) ? node.parent : undefined;
}

export function matches(element: Element, selector: string): boolean {
  return testFor(selector)(element);
}

/** The first descendant that passes the test, leaving out `except` and what is in it. */
export function findIn(scope: ParentNode, test: Test, except?: Element): Element | undefined {
  for (const child of scope.children) {
    if (!isElement(child) || child === except) continue;
    const found = test(child) ? child : findIn(child, test, except);
    if (found) return found;
  }
  return undefined;
}

export function select(scope: Page | Element, selector: string): Element[] {
  const test = testFor(selector);
  if ('elements' in scope) return candidatesFor(scope, selector).filter(test);
  const found: Element[] = [];
  findIn(scope, (element) => test(element) && found.push(element) < 0);
  return found;
}

/** Given several selectors, it tries them in order of preference. */
export function selectOne(
  scope: Page | Element,
  selectors: string | readonly string[],
  except?: Element,
): Element | undefined {
  for (const selector of typeof selectors === 'string' ? [selectors] : selectors) {
    const test = testFor(selector);
    const found =
      'elements' in scope ? candidatesFor(scope, selector).find(test) : findIn(scope, test, except);
    if (found) return found;
  }
  return undefined;
}

export function closest(element: Element | undefined, selector: string): Element | undefined {
  const test = testFor(selector);
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** The element beside a node, unless words come between them. */
export function neighbour(node: AnyNode, side: 'prev' | 'next'): Element | undefined {
  for (let other = node[side]; other; other = other[side]) {
    if (isElement(other) && other.name !== 'br') return other;
    if (isText(other) && other.data.trim()) break;
  }
  return undefined;
}

export const BLOCKS = new Set(
  'address article aside blockquote br center dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td tfoot th thead tr ul'.split(
    ' ',
  ),
);

/** One line, without zero-width and direction marks. */
export function tidy(text: string): string {
  return text.replace(/[\s\u200b\u200e\u200f]+/g, ' ').trim();
}

/** An element's words on one line, without those of descendants that match `without`. */
export function textOf(element: ParentNode | undefined, without?: string): string {
  return element ? tidy(joinText(element, without ? testFor(without) : undefined)) : '';
}

function joinText(parent: ParentNode, skip: Test | undefined): string {
  let text = '';
  for (const child of parent.children) {
    if (isText(child)) text += child.data;
    else if (isElement(child) && !skip?.(child))
      text += BLOCKS.has(child.name) ? ` ${joinText(child, skip)} ` : joinText(child, skip);
  }
  return text;
}

/** The source of a script element. */
export function scriptOf(element: Element | undefined): string {
  const source = element?.firstChild ?? null;
  return isText(source) ? source.data : '';
}
