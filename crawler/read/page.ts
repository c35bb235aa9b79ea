import { load, type CheerioAPI } from 'cheerio/slim';
import type { Document, Element } from 'domhandler';
import { decodeBuffer } from 'encoding-sniffer';
import { parseHtml, type Tree } from './parse';

export interface Fetched {
  /** The address that answered, after any redirects. */
  url: string;
  /** Bytes as served, or text from a browser. */
  body: Buffer | string;
  /** The Content-Type header. */
  contentType?: string;
  /** What "2 hours ago" counts from. The default is now. */
  fetchedAt?: Date;
}

/** A parsed response. Readers never change its tree, so several may read one page. */
export class Page implements Tree {
  readonly url: string;
  /** What relative links resolve against. */
  readonly baseUrl: string;
  /** The decoded body. */
  readonly source: string;
  /** The body of a JSON response, whose tree is empty. */
  readonly json: unknown;
  readonly fetchedAt: Date;
  readonly document: Document;
  readonly elements: Element[];
  private readonly derived = new Map<unknown, unknown>();

  constructor({ url, body, contentType = '', fetchedAt = new Date() }: Fetched) {
    this.url = url;
    this.fetchedAt = fetchedAt;
    this.source = typeof body === 'string' ? body : decode(body, contentType);
    this.json = parseJson(this.source);
    const tree = parseHtml(this.json === undefined ? this.source : '');
    this.document = tree.document;
    this.elements = tree.elements;
    const base = tree.elements.find((element) => element.name === 'base')?.attribs.href;
    this.baseUrl = (base && URL.parse(base, url)?.href) || url;
  }

  get $(): CheerioAPI {
    return this.once(cheerioOf);
  }

  /** Works something out once for this page. Kept in a WeakMap instead, whole trees would outlive quick garbage collections. */
  once<Value>(derive: (page: Page) => Value): Value {
    if (!this.derived.has(derive)) this.derived.set(derive, derive(this));
    return this.derived.get(derive) as Value;
  }
}

function cheerioOf(page: Page): CheerioAPI {
  return load(page.document);
}

// Old themes declare their charset after long comments and scripts, well past the standard's 1,024 bytes.
const CHARSET_SEARCH_BYTES = 16_384;
// The header outranks the page, whose declaration then matters only if the header names no real charset.
const USUAL_CHARSET_BYTES = 512;

/** Throws an `UnburyError` with the code `too-large` for a page that nests too deeply. */
export function parsePage(fetched: Fetched): Page {
  return new Page(fetched);
}

function decode(bytes: Buffer, contentType: string): string {
  const declared = /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1];
  return decodeBuffer(bytes, {
    transportLayerEncodingLabel: declared,
    defaultEncoding: 'utf-8',
    maxBytes: declared ? USUAL_CHARSET_BYTES : CHARSET_SEARCH_BYTES,
  });
}

/** Undefined for anything that is not a JSON object, array or string. */
export function parseJson(text: string): unknown {
  if (!/^\s*["[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
