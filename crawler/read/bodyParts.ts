/** Tells the parts of a post's body apart. Forums agree on the words in their class names, so one list serves all. */
import type { Element } from 'domhandler';
import type { Quote } from '#core/thread';
import { isElement, isText, matches, neighbour, parentOf, selectOne, textOf } from './dom';

export type Part = 'words' | 'interface' | 'quote' | 'attribution' | 'code' | 'preview';

const INTERFACE_TAGS = new Set(
  'button input select textarea noscript template svg object canvas dialog head title meta link'.split(' '),
);

export const SIGNATURE =
  /signature|signatur\b|(?:^|[\s_-])(?:sig|sign|siggy|usersig|postsig)(?:$|[\s\d_-](?!in|up|out))/i;

const INTERFACE = new RegExp(
  [
    SIGNATURE.source,
    'last-?_?edit|edit(?:ed)?[-_]?(?:by|note|reason|info|msg|message)|post[-_]?edit|revision-log|pstatus|ipsEdited',
    'sr-only|screen-?reader|visually-?hidden|adsbygoogle|(?:^|\\s)(?:ad|ads|advert\\w*|adsense)(?:$|[\\s_-])',
    'quoteExpand|expandLink|shrinkLink|quote-controls|code_?-?header|codetitle|code-?toolbar-item|copy-?(?:button|code)',
    'bbCodeBlock-title|bbcode_description|cooked-selection-barrier|poll-(?:info|buttons)|sharedaddy',
  ].join('|'),
  'i',
);
const ATTRIBUTION = /quote[-_]?(?:title|head|author|by)|topslice_quote|bbcode_postedby|citation|attribution/i;
const QUOTE =
  /(?:^|[\s_-]|bb\w*|ips|user|block|post|forum)(?:quoted?|zitat)(?:$|\s|[-_]?(?:box|block|content|text|body|main|container|wrap))/i;
const CODE =
  /(?:^|\s)(?:code_?-?(?:box|block|content|main)|bbCode(?:Code|PHP|Html)|bbCodeBlock--code|bbc_code|code)(?:$|\s)/i;
const PREVIEW = /(?:^|\s)(?:onebox|bbCodeBlock--unfurl|embedLink|link-preview)(?:$|\s)/;

/** How a quote's heading names the writer, in the languages of the common engines. */
const SAID =
  'wrote|said|says|writes|schrieb|hat geschrieben|a écrit|a dit|escribió|dijo|ha scritto|escreveu|disse|schreef|skrev|kirjoitti|napisał(?:\\(a\\)|a)?|pisze|писал(?:\\(а\\)|а)?|сказал(?:\\(а\\)|а)?|发表于|写道|說|说';
const NAME_BEFORE = new RegExp(`^(?:.*\\d.*, )?@?(.{1,60}?)\\s*(?:${SAID})(?![a-z])`, 'iu');
const NAME_AFTER =
  /^(?:quote:? )?(?:originally posted by|quote from|posted by|zitat von|envoyé par|citation de|cita de|iniciado por|цитата|сообщение от):? (.{1,60}?)(?: (?:on|am|le|en) .*\d.*)?:?$/iu;
const QUOTE_LABEL = /^(?:quote|zitat|citation|cita|citazione|citaat|cytat|цитата|引用):?$/iu;
const LONGEST_HEADING = 250;

export function partOf(element: Element): Part {
  const { name, attribs } = element;
  if (INTERFACE_TAGS.has(name) || 'hidden' in attribs) return 'interface';
  if (name === 'pre') return 'code';
  const classes = attribs.class;
  if (name === 'blockquote') return classes && SIGNATURE.test(classes) ? 'interface' : 'quote';
  if (classes && name !== 'img') {
    if (PREVIEW.test(classes) || isLinkedTopic(element)) return 'preview';
    if (INTERFACE.test(classes) || isPictureCaption(element)) return 'interface';
    if (ATTRIBUTION.test(classes)) return 'attribution';
    if (name !== 'a' && QUOTE.test(classes)) return 'quote';
    if (name !== 'span' && CODE.test(classes)) return 'code';
  }
  if (name === 'div' && isLabelledQuote(element)) return 'quote';
  return name === 'p' && introducesQuote(element) ? 'attribution' : 'words';
}

/** Discourse previews a link to another topic in the form of a quote, but names no writer. */
function isLinkedTopic({ attribs }: Element): boolean {
  return 'data-topic' in attribs && !('data-username' in attribs);
}

/** The file name and size that a lightbox lays over its picture. */
function isPictureCaption(element: Element): boolean {
  return element.attribs.class === 'meta' && parentOf(element)?.name === 'a';
}

/** Table-era themes have no class for a quote, only a small "Quote:" above a box. */
function isLabelledQuote(element: Element): boolean {
  const label = element.children.find(isElement);
  return (
    label?.name === 'div' &&
    isQuoteLabel(label) &&
    neighbour(label, 'prev') === undefined &&
    neighbour(label, 'next') !== undefined
  );
}

function isQuoteLabel({ children: [text, more] }: Element): boolean {
  return !more && text !== undefined && isText(text) && QUOTE_LABEL.test(text.data.trim());
}

/** A paragraph such as "@ann said in Printer jams:", which Markdown editors put above a quote. */
function introducesQuote(paragraph: Element): boolean {
  if (neighbour(paragraph, 'next')?.name !== 'blockquote') return false;
  const text = textOf(paragraph);
  return (
    text.length < LONGEST_HEADING && text.startsWith('@') && text.endsWith(':') && NAME_BEFORE.test(text)
  );
}

export interface QuoteParts {
  author?: string;
  /** What names the author or merely says "Quote", and is no part of the quoted words. */
  headings: Element[];
}

export function quoteParts(quote: Element): QuoteParts {
  const headings: Element[] = [];
  collectHeadings(quote, headings, 0);
  const before = neighbour(quote, 'prev');
  const heading = headings.at(-1) ?? (before && partOf(before) === 'attribution' ? before : undefined);
  const { attribs } = quote;
  const author =
    attribs['data-username'] ||
    attribs['data-author'] ||
    attribs['data-quote'] ||
    attribs['data-ipsquote-username'] ||
    authorIn(heading);
  return { author: author || undefined, headings };
}

/** Some editors write "Ann wrote:" as the first of the quoted lines. */
export function withoutHeadingLine(text: string): Quote {
  const [line = ''] = text.slice(0, LONGEST_HEADING).split('\n', 1);
  const author = line.endsWith(':') && line.length < text.length ? NAME_BEFORE.exec(line)?.[1] : undefined;
  return author ? { author, text: text.slice(line.length).trim() } : { text };
}

const DEEPEST_HEADING = 6;

/** Headings come first, so the search ends, returning true, at the first quoted word or inner quote. */
function collectHeadings(parent: Element, headings: Element[], depth: number): boolean {
  return parent.children.some((child) => {
    if (isText(child)) return child.data.trim() !== '';
    if (!isElement(child)) return false;
    if (isHeading(child)) return void headings.push(child);
    const isInnerQuote = child.name === 'blockquote' && (headings.length > 0 || parent.name === 'blockquote');
    return isInnerQuote || depth === DEEPEST_HEADING || collectHeadings(child, headings, depth + 1);
  });
}

function isHeading(element: Element): boolean {
  if (matches(element, 'cite, header, .title, .smallfont, .bbCodeBlock-title')) return true;
  if (ATTRIBUTION.test(element.attribs.class ?? '') || isQuoteLabel(element)) return true;
  const isOneLine =
    element.name === 'div' &&
    element.children.every((child) => !isElement(child) || matches(child, 'a, b, strong, img'));
  return isOneLine && NAME_AFTER.test(textOf(element));
}

function authorIn(heading: Element | undefined): string | undefined {
  if (!heading) return undefined;
  const text = textOf(heading).slice(0, LONGEST_HEADING);
  const named = NAME_AFTER.exec(text) ?? NAME_BEFORE.exec(text.replace(/^\(.*?\)\s*/, ''));
  const bold = textOf(selectOne(heading, 'strong, b'));
  if (named) return bold && named[1]?.startsWith(bold) ? bold : named[1]?.trim();
  const name = bold || text;
  return name.length > 40 || QUOTE_LABEL.test(name) ? undefined : name.replace(/:$/, '');
}
