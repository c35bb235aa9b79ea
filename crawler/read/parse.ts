import { DomHandler, type Document, type Element } from 'domhandler';
import { Parser } from 'htmlparser2';
import { UnburyError } from '#core/errors';

/** Browsers stop nesting at 512. Unclosed tags in old forums' posts pile up, so this is more generous. */
export const MAX_NESTING = 1000;

export interface Tree {
  document: Document;
  /** Every element, in document order. */
  elements: Element[];
}

export function checkNesting(depth: number): void {
  if (depth <= MAX_NESTING) return;
  throw new UnburyError(
    'too-large',
    `The HTML nests its elements more than ${MAX_NESTING} deep, which no forum does; check that it is a forum's page.`,
  );
}

class TreeBuilder extends DomHandler {
  readonly elements: Element[] = [];

  override onopentag(name: string, attributes: Record<string, string>): void {
    checkNesting(this.tagStack.length);
    super.onopentag(name, attributes);
    this.elements.push(this.tagStack.at(-1) as Element);
  }
}

/** Refuses deep nesting as it is met, since the parser and every recursive walk slow down or overflow on it. */
export function parseHtml(html: string): Tree {
  const builder = new TreeBuilder();
  new Parser(builder).end(html);
  return { document: builder.root, elements: builder.elements };
}
