/** Cheerio's selector engine, without what makes it slow on many pages: compiling on each call, and testing every element. */
import { compile } from 'css-select';
import { AttributeAction, isTraversal, parse, SelectorType, type Selector } from 'css-what';
import type { AnyNode, Element } from 'domhandler';
import type { Page } from './page';

export type Test = (element: Element) => boolean;

/** What a page must have for one alternative of a selector to match. */
interface Needs {
  /** Parts of class names and ids. */
  names: string[];
  /** The tag of the element that is selected. */
  tag?: string;
}

const compiled = new Map<string, { test: Test; alternatives: Needs[] }>();

function compiledFor(selector: string): { test: Test; alternatives: Needs[] } {
  let entry = compiled.get(selector);
  if (!entry) {
    // The engine's cache of ancestors costs more than it saves, when a selector outlives its page.
    const test = compile<AnyNode, Element>(selector, { cacheResults: false });
    compiled.set(selector, (entry = { test, alternatives: parse(selector).map(needsOf) }));
  }
  return entry;
}

function needsOf(tokens: Selector[]): Needs {
  const subject = tokens[tokens.findLastIndex(isTraversal) + 1];
  return {
    names: tokens.flatMap((token) =>
      token.type === SelectorType.Attribute &&
      /^(?:class|id)$/.test(token.name) &&
      token.action !== AttributeAction.Not &&
      token.ignoreCase !== true
        ? token.value
        : [],
    ),
    tag: subject?.type === SelectorType.Tag ? subject.name : undefined,
  };
}

export function testFor(selector: string): Test {
  return compiledFor(selector).test;
}

interface Index {
  /** Every distinct class attribute and id. */
  names: string;
  byTag: Map<string, Element[]>;
}

function indexOf({ elements }: Page): Index {
  const names = new Set<string | undefined>();
  const byTag = new Map<string, Element[]>();
  for (const element of elements) {
    names.add(element.attribs.class).add(element.attribs.id);
    if (!byTag.get(element.name)?.push(element)) byTag.set(element.name, [element]);
  }
  return { names: [...names].join(' '), byTag };
}

/** The elements that may match, in document order. Most selectors name something that a page lacks, and get none. */
export function candidatesFor(page: Page, selector: string): Element[] {
  const { names, byTag } = page.once(indexOf);
  const possible = compiledFor(selector).alternatives.filter((needs) =>
    needs.names.every((name) => names.includes(name)),
  );
  const tag = possible[0]?.tag;
  if (possible.length === 0) return [];
  return tag && possible.every((needs) => needs.tag === tag) ? (byTag.get(tag) ?? []) : page.elements;
}
