import { DomHandler, isTag, type Document, type Element, type ParentNode } from 'domhandler';
import { decodeHTML, decodeHTMLAttribute } from 'entities';
import { Parser, Tokenizer } from 'htmlparser2';
import { parse } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { UnburyError } from '#core/errors';

/** Browsers stop nesting at 512. Unclosed tags in old forums' posts pile up, so this is more generous. */
const MAX_NESTING = 1000;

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

/** Skips through text, scripts and attribute values with the runtime's own search, where the library steps through each character. */
class SkippingTokenizer extends Tokenizer {}
Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: { buffer: string; index: number; offset: number }, code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1 - this.offset);
    this.index = (found < 0 ? this.buffer.length - 1 : found) + this.offset;
    return found >= 0;
  },
});

const RAW_TEXT = new Set(['script', 'style', 'xmp']);

/** Decodes entities itself, since the tokenizer cannot skip ahead while it looks for them. */
class TreeBuilder extends DomHandler {
  readonly elements: Element[] = [];
  hasUnclosedCells = false;
  hidesMarkup = false;

  override onopentag(name: string, attributes: Record<string, string>): void {
    checkNesting(this.tagStack.length);
    if (name === 'tr' || name === 'td') this.hasUnclosedCells ||= this.isInCell();
    for (const key in attributes) {
      const value = attributes[key];
      if (value?.includes('&')) attributes[key] = decodeHTMLAttribute(value);
    }
    super.onopentag(name, attributes);
    this.elements.push(this.tagStack[this.tagStack.length - 1] as Element);
  }

  override ontext(text: string): void {
    const isEncoded = text.includes('&') && !RAW_TEXT.has((this.tagStack.at(-1) as Element).name);
    super.ontext(isEncoded ? decodeHTML(text) : text);
  }

  override oncomment(comment: string): void {
    this.hidesMarkup ||= comment.startsWith('[CDATA[') && comment.includes('</div>');
  }

  private isInCell(): boolean {
    const nearest = this.tagStack.findLast(
      (open) => isTag(open) && (open.name === 'td' || open.name === 'table'),
    );
    return nearest !== undefined && isTag(nearest) && nearest.name === 'td';
  }
}

/** Refuses deep nesting as it is met, since the parser and every recursive walk slow down or overflow on it. */
export function parseHtml(html: string): Tree {
  let builder = build(html);
  // Outside XML a CDATA section ends at the first ">", but htmlparser2 takes all of it for a comment.
  if (builder.hidesMarkup) builder = build(html.replaceAll('<![CDATA[', '<!'));
  return builder.hasUnclosedCells
    ? parseAsBrowser(html)
    : { document: builder.root, elements: builder.elements };
}

function build(html: string): TreeBuilder {
  const builder = new TreeBuilder();
  new Parser(builder, { decodeEntities: false, Tokenizer: SkippingTokenizer }).end(html);
  return builder;
}

/** Five times slower, but it closes a cell that was left open, where htmlparser2 nests each post in the one before. */
function parseAsBrowser(html: string): Tree {
  let depth = 0;
  const treeAdapter = { ...adapter, onItemPush: () => checkNesting(++depth), onItemPop: () => void depth-- };
  const document = parse<Htmlparser2TreeAdapterMap>(html, { treeAdapter, scriptingEnabled: false });
  const elements: Element[] = [];
  const collect = (parent: ParentNode, level: number): void => {
    checkNesting(level);
    for (const child of parent.children)
      if (isTag(child)) {
        elements.push(child);
        collect(child, level + 1);
      }
  };
  collect(document, 0);
  return { document, elements };
}
