import sanitizeHtml from 'sanitize-html';
import { webUrl } from './addresses';
import { checkNesting } from './parse';

export const ALLOWED_TAGS = new Set(
  'a blockquote br cite code dd div dl dt em hr img kbd li ol p pre s strong sub sup table tbody td th thead tr ul'.split(
    ' ',
  ),
);

/** Tags that mean the same as an allowed one. A post's headings must not join the outline of our page. */
export const RENAMED_TAGS = new Map([
  ...Object.entries({ b: 'strong', i: 'em', del: 's', strike: 's', tt: 'code', samp: 'code' }),
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((heading): [string, string] => [heading, 'p']),
]);

export const LINK_REL = 'nofollow ugc noreferrer';

const OPTIONS: sanitizeHtml.IOptions = {
  allowedTags: [...ALLOWED_TAGS],
  allowedAttributes: { a: ['href', 'rel'], img: ['src', 'alt'] },
  allowedSchemes: ['http', 'https'],
  allowedSchemesByTag: {},
  nonTextTags: ['script', 'style', 'textarea', 'option', 'xmp', 'noscript', 'template', 'svg', 'title'],
};
const RENAMES = Object.fromEntries(RENAMED_TAGS);
const DROPPED_TAG: sanitizeHtml.Tag = { tagName: 'span', attribs: {} };
const MAX_PASSES = 10;
/** Anything but escaped text and line breaks, which is all that most posts hold. */
const MARKUP = /<(?!br \/>)|(?<!<br \/)>|&(?!amp;|lt;|gt;)/;

/**
 * Reduces HTML to a short list of tags, with absolute http(s) links and pictures. Cleaning the result again changes nothing.
 * Throws an `UnburyError` with the code `too-large` for HTML that nests too deeply.
 */
export function cleanHtml(html: string, baseUrl: string): string {
  if (!MARKUP.test(html)) return html;
  // Dropping a tag can leave a nesting that parses otherwise, such as a paragraph in a paragraph.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const cleaned = cleanOnce(html, baseUrl);
    if (cleaned === html) break;
    html = cleaned;
  }
  return html;
}

function cleanOnce(html: string, baseUrl: string): string {
  let depth = 0;
  return sanitizeHtml(html, {
    ...OPTIONS,
    onOpenTag: () => checkNesting(++depth),
    onCloseTag: () => void depth--,
    transformTags: {
      ...RENAMES,
      a: (tagName, { href }) => {
        const url = webUrl(href, baseUrl);
        return url ? { tagName, attribs: { href: url.href, rel: LINK_REL } } : DROPPED_TAG;
      },
      img: (tagName, { src, alt = '' }) => {
        const url = webUrl(src || undefined, baseUrl);
        return url ? { tagName, attribs: { src: url.href, alt } } : DROPPED_TAG;
      },
    },
  });
}
