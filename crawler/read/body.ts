/** Turns the markup of a post's body into own words, quotes and cleaned HTML, in one walk. */
import type { AnyNode, Element } from 'domhandler';
import type { Post, Quote } from '#core/thread';
import { webUrl, withoutSession } from './addresses';
import { partOf, quoteParts, withoutHeadingLine } from './bodyParts';
import { ALLOWED_TAGS, cleanHtml, LINK_REL, RENAMED_TAGS } from './cleanHtml';
import { BLOCKS, isElement, isText, selectOne, textOf } from './dom';
import { parseHtml } from './parse';
import { PlainText } from './plainText';

export type Body = Pick<Post, 'text' | 'html' | 'quotes'>;

/** `skip` holds elements that the caller knows to be no part of the post. */
export function readBody(nodes: AnyNode[], baseUrl: string, skip: Iterable<Element> = []): Body {
  const writer = new BodyWriter(baseUrl, new Set(skip));
  writer.writeAll(nodes);
  const body: Body = { text: writer.text.toString(), html: cleanHtml(writer.html.trim(), baseUrl) };
  if (writer.quotes.length) body.quotes = writer.quotes;
  return body;
}

/** For the HTML that an API gives as a string. */
export function readBodyHtml(html: string, baseUrl: string): Body {
  return readBody(parseHtml(html).document.children, baseUrl);
}

/** In a table of contents or a list of sources, more addresses would drown the words. The HTML keeps every link. */
const MOST_ADDRESSES_SHOWN = 3;
const EMOJI = /emoji|smil(?:ie|ey|e)|emoticon/i;
const MENTION = /mention|username|hashtag/i;
/** The rule that table-era engines draw above a signature. */
const SIGNATURE_RULE = /^\s*_{17,18}\s*$/;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escapeText = (text: string): string => text.replace(/[&<>]/g, (sign) => ESCAPES[sign] ?? sign);
const escapeValue = (text: string): string => text.replace(/[&<>"]/g, (sign) => ESCAPES[sign] ?? sign);

class BodyWriter {
  html = '';
  text = new PlainText();
  readonly quotes: Quote[] = [];
  private quoteDepth = 0;
  private inLink = false;
  private addressesShown = 0;

  constructor(
    private readonly baseUrl: string,
    private readonly skip: Set<Element>,
  ) {}

  writeAll(nodes: AnyNode[]): void {
    for (const node of nodes) {
      if (isText(node)) {
        if (SIGNATURE_RULE.test(node.data)) return;
        this.writeWords(node.data);
      } else if (isElement(node) && !this.skip.has(node)) this.writeElement(node);
    }
  }

  private writeWords(words: string): void {
    this.text.addWords(words);
    this.html += escapeText(words.replace(/[ \t\r\n]{2,}|[\t\r\n]/g, ' '));
  }

  private writeElement(element: Element): void {
    const part = partOf(element);
    if (part === 'quote') this.writeQuote(element);
    else if (part === 'code') this.writeCode(element);
    else if (part === 'preview') this.writeEmbedded(element);
    else if (part === 'words') this.writeOrdinary(element);
  }

  private writeOrdinary(element: Element): void {
    const { name } = element;
    if (name === 'br' || name === 'hr') {
      this.text.addLineBreak();
      this.html += `<${name} />`;
    } else if (name === 'img') this.writePicture(element);
    else if (name === 'a' && !this.inLink) this.writeLink(element);
    else if (name === 'iframe' || name === 'video' || name === 'audio') this.writeEmbedded(element);
    else if (name === 'code' && selectOne(element, 'br')) this.writeCode(element);
    else this.writeWrapped(element);
  }

  private writeWrapped({ name, children }: Element): void {
    if (children.length === 0 && name !== 'td' && !BLOCKS.has(name)) return;
    const renamed = RENAMED_TAGS.get(name) ?? name;
    const tag = ALLOWED_TAGS.has(renamed) && name !== 'a' ? renamed : BLOCKS.has(name) ? 'div' : undefined;
    const isHeading = tag === 'p' && name !== 'p';
    this.separate(tag);
    if (tag) this.html += isHeading ? '<p><strong>' : `<${tag}>`;
    this.writeAll(children);
    if (tag) this.html += isHeading ? '</strong></p>' : `</${tag}>`;
    this.separate(tag);
  }

  private separate(tag: string | undefined): void {
    if (tag === 'p') this.text.endParagraph();
    else if (tag === 'td' || tag === 'th') this.text.addWords(' ');
    else if (tag && BLOCKS.has(tag)) this.text.endLine();
  }

  private writeQuote(quote: Element): void {
    const { author, headings } = quoteParts(quote);
    for (const heading of headings) this.skip.add(heading);
    const outer = this.text;
    outer.endLine();
    // A quote within a quote stays part of the outer one's text.
    if (this.quoteDepth++ === 0) this.text = new PlainText();
    this.html += author ? `<blockquote><cite>${escapeText(author)}</cite>` : '<blockquote>';
    this.writeAll(this.insideWrappers(quote).children);
    this.html += '</blockquote>';
    const text = --this.quoteDepth === 0 && this.text.toString();
    if (text) this.quotes.push(author ? { author, text } : withoutHeadingLine(text));
    this.text = outer;
    outer.endLine();
  }

  /** Engines put one quote in several boxes, which may be a table or a blockquote. */
  private insideWrappers(box: Element): Element {
    const filled = box.children.filter((child) =>
      isText(child)
        ? child.data.trim()
        : isElement(child) &&
          !this.skip.has(child) &&
          child.children.length > 0 &&
          partOf(child) !== 'interface',
    );
    const only = filled.length === 1 ? (filled[0] ?? null) : null;
    if (!isElement(only) || !/^(?:div|aside|blockquote|table|tbody|tr|td)$/.test(only.name)) return box;
    const isOwnQuote =
      partOf(only) === 'quote' && quoteParts(only).headings.some((heading) => !this.skip.has(heading));
    return isOwnQuote || partOf(only) === 'code' ? box : this.insideWrappers(only);
  }

  private writeCode(box: Element): void {
    const listing = box.name === 'pre' ? box : (selectOne(box, ['pre', 'code']) ?? box);
    const code = verbatim(listing)
      .replace(/\r/g, '')
      .replace(/\u00a0/g, ' ')
      .replace(/^\n+/, '')
      .trimEnd();
    if (!code) return;
    this.text.endLine();
    this.text.addVerbatim(code);
    this.text.endLine();
    this.html += `<pre><code>${escapeText(code)}</code></pre>`;
  }

  private writePicture({ attribs }: Element): void {
    const source =
      attribs['data-src'] ?? attribs['data-lazy-src'] ?? attribs['data-original'] ?? attribs.src ?? '';
    const alt = attribs.alt ?? '';
    if ('data-emoticon' in attribs || EMOJI.test(attribs.class ?? '') || EMOJI.test(source.slice(0, 300)))
      return this.writeWords(alt);
    const url = webUrl(source || undefined, this.baseUrl);
    if (/avatar|inlineimg|icon/.test(attribs.class ?? '')) return;
    this.text.addWords(' [image] ');
    if (url) this.html += `<img src="${escapeValue(withoutSession(url.href))}" alt="${escapeValue(alt)}" />`;
  }

  private writeLink(link: Element): void {
    const { href } = link.attribs;
    const url = href?.startsWith('#') ? undefined : webUrl(href, this.baseUrl);
    const address = url && withoutSession(url.href);
    const label = textOf(link, '.meta');
    if (address && isAddressLabel(label, url)) return this.writeAddress(address);
    if (address) this.html += openLink(address);
    this.inLink = true;
    this.writeAll(link.children);
    this.inLink = false;
    if (!address) return;
    this.html += '</a>';
    const isMention = /^[@#]/.test(label) || MENTION.test(link.attribs.class ?? '');
    if (label && !isMention && ++this.addressesShown <= MOST_ADDRESSES_SHOWN)
      this.text.addWords(` (${address})`);
  }

  /** A player, or the forum's preview of another page: the writer gave only its address. */
  private writeEmbedded(element: Element): void {
    const { href, src, ...data } = element.attribs;
    const inner = selectOne(element, 'a[href], source')?.attribs;
    const given = data['data-onebox-src'] ?? data['data-url'] ?? data['data-embed-src'];
    const url = webUrl(given || href || src || inner?.href || inner?.src, this.baseUrl);
    if (!url) return;
    this.text.endLine();
    this.html += '<div>';
    this.writeAddress(url.href);
    this.html += '</div>';
    this.text.endLine();
  }

  private writeAddress(address: string): void {
    this.text.addWords(address);
    this.html += `${openLink(address)}${escapeText(address)}</a>`;
  }
}

function openLink(address: string): string {
  return `<a href="${escapeValue(address)}" rel="${LINK_REL}">`;
}

/** Forums shorten a long address in its label, so only the start can be compared. */
function isAddressLabel(label: string, url: URL): boolean {
  const bare = (text: string): string => text.replace(/^(?:https?:\/\/)?(?:www\.)?/i, '').toLowerCase();
  const isPath = /[/?]/.test(label) && url.href.endsWith(label);
  return (
    (isPath || bare(label).startsWith(bare(url.host))) && !/\s/.test(label.replace(/ (?:\.\.\.|…) /, ''))
  );
}

function verbatim(parent: Element): string {
  let code = '';
  let afterBreak = false;
  for (const child of parent.children) {
    // Engines that write a <br> for each line of code keep the newline after it.
    if (isText(child)) code += afterBreak ? child.data.replace(/^\r?\n/, '') : child.data;
    else if (isElement(child) && child.name !== 'button')
      code += BLOCKS.has(child.name) ? `${verbatim(child)}\n` : verbatim(child);
    afterBreak = isElement(child) && BLOCKS.has(child.name);
  }
  return code;
}
