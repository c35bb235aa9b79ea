import { load, type CheerioAPI } from 'cheerio/slim';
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
export interface Page extends Tree {
  url: string;
  /** What relative links resolve against. */
  baseUrl: string;
  /** The decoded body. */
  source: string;
  /** The body of a JSON response, whose tree is empty. */
  json?: unknown;
  fetchedAt: Date;
  readonly $: CheerioAPI;
}

// Old themes declare their charset after long comments and scripts, well past the standard's 1,024 bytes.
const CHARSET_SEARCH_BYTES = 16_384;

/** Throws an `UnburyError` with the code `too-large` for a page that nests too deeply. */
export function parsePage({ url, body, contentType = '', fetchedAt = new Date() }: Fetched): Page {
  const source = typeof body === 'string' ? body : decode(body, contentType);
  const json = parseJson(source);
  const tree = parseHtml(json === undefined ? source : '');
  const base = tree.elements.find((element) => element.name === 'base')?.attribs.href;
  let $: CheerioAPI | undefined;
  return {
    ...tree,
    url,
    baseUrl: (base && URL.parse(base, url)?.href) || url,
    source,
    json,
    fetchedAt,
    get $() {
      return ($ ??= load(tree.document));
    },
  };
}

function decode(bytes: Buffer, contentType: string): string {
  return decodeBuffer(bytes, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'utf-8',
    maxBytes: CHARSET_SEARCH_BYTES,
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
