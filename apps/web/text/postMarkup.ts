import { isTag, isText, type ChildNode, type Element } from 'domhandler';
import { filter } from 'domutils';
import { parseDocument } from 'htmlparser2';
import type { PostView } from '#core/api/thread';
import { webAddress } from './addresses';
import { Markup, markup } from './markup';

const KEPT_TAGS = new Set(
  'p blockquote cite code kbd b strong i em u s del ins sub sup ul ol li dl dt dd thead tbody tr th td'.split(
    ' ',
  ),
);
/** Deeper than this, a post keeps its words and loses its formatting. */
const MAX_DEPTH = 60;

/**
 * A post as HTML for a page. It is written afresh, element by element: nothing is copied but text and web
 * addresses, so it is safe whatever the record holds, and it loads nothing by itself.
 */
export function postMarkup({ html, text, quotes }: Pick<PostView, 'html' | 'text' | 'quotes'>): Markup {
  if (html) return writeAll(parseDocument(html).children, 0);
  const quoted = quotes.map(
    ({ author, text }) =>
      markup`<blockquote>${author ? markup`<cite>${author}</cite>` : ''}${fromText(text)}</blockquote>`,
  );
  return markup`${quoted}${fromText(text)}`;
}

function writeAll(nodes: ChildNode[], depth: number): Markup {
  return markup`${nodes.map((node) => write(node, depth))}`;
}

function write(node: ChildNode, depth: number): Markup {
  if (isText(node)) return markup`${node.data}`;
  if (!isTag(node) || node.name === 'script' || node.name === 'style') return markup``;
  if (depth > MAX_DEPTH) return markup`${filter(isText, node).map((text) => write(text, depth))}`;
  const { name } = node;
  if (name === 'img') return picture(node);
  if (name === 'br' || name === 'hr') return new Markup(`<${name}>`);
  const content = writeAll(node.children, depth + 1);
  if (name === 'a') return hasOwnLinks(content) ? content : link(node.attribs.href, content);
  if (name === 'pre') return codeBlock(content);
  // A real `div` could be closed early by a misplaced list item, and its end tag would then close the page's own.
  if (name === 'div') return markup`<span class="block">${content}</span>`;
  if (name === 'table') return markup`<table tabindex="0">${content}</table>`;
  // A post's headings would break the outline of the page.
  if (/^h[1-6]$/.test(name)) return markup`<p><strong>${content}</strong></p>`;
  if (name === 'ol' && /^\d{1,6}$/.test(node.attribs.start ?? '')) {
    return markup`<ol start="${Number(node.attribs.start)}">${content}</ol>`;
  }
  return KEPT_TAGS.has(name) ? markup`<${name}>${content}</${name}>` : content;
}

function hasOwnLinks({ text }: Markup): boolean {
  return text.includes('<a ');
}

function link(address: string | undefined, content: Markup): Markup {
  const href = webAddress(address);
  if (!href || content.text.trim() === '') return content;
  return markup`<a href="${href}" rel="nofollow ugc noreferrer">${content}</a>`;
}

function picture({ attribs: { src, alt = '' } }: Element): Markup {
  const href = webAddress(src);
  if (!href) return markup`${alt}`;
  const label = `Show picture from ${new URL(href).host}`;
  return markup`<a class="picture" href="${href}" data-alt="${alt}" rel="nofollow ugc noreferrer">${label}</a>`;
}

function codeBlock(content: Markup): Markup {
  // It may scroll, so the keyboard must reach it.
  return markup`<figure class="code"><button type="button" class="copy needs-script">Copy</button><pre tabindex="0">${content}</pre></figure>`;
}

/** An empty line, or the end of a long line of prose. */
const PARAGRAPH_BREAK = /\r?\n\r?\n|\n(?<=.{80}[.!?]\r?\n)/;

/** Plain text, with the code fences, backticks and addresses that people type into it. */
function fromText(text: string): Markup[] {
  return text.split(/^ {0,3}```[\w+#-]* *\r?$/m).flatMap((part, index) => {
    if (index % 2 === 1) return codeBlock(markup`${part.replace(/^\n|\n$/g, '')}`);
    const paragraphs = part.split(PARAGRAPH_BREAK).filter((paragraph) => paragraph.trim() !== '');
    return paragraphs.map(
      (paragraph) => markup`<p class="plain">${fromLine(paragraph.replace(/^[\r\n]+/, '').trimEnd())}</p>`,
    );
  });
}

/** Code in backticks, or an address: one that may hold brackets in pairs and does not end in punctuation. */
const INLINE = /(`[^`\n]{1,300}`|https?:\/\/(?:[^\s<>"()]|\([^\s<>"()]{0,200}\)){1,2000}(?<![.,;:!?\]']))/;

function fromLine(text: string): Markup[] {
  return text.split(INLINE).map((part, index) => {
    if (index % 2 === 0) return markup`${part}`;
    return part.startsWith('`') ? markup`<code>${part.slice(1, -1)}</code>` : link(part, markup`${part}`);
  });
}
