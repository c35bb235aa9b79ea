/** A page's links to its own site, with where each stands. */
import type { Element } from 'domhandler';
import { isSameSite } from '../engines/locating';
import type { Page } from '../read';
import { webUrl, withoutFragment, withoutSession } from '../read/addresses';
import { parentOf, textOf } from '../read/dom';

export interface Link {
  element: Element;
  /** Without session id or fragment. */
  url: URL;
  text: string;
  hasFragment: boolean;
}

const SLOT_DEPTH = 5;
const FRAME_DEPTH = 10;
const FRAME_TAGS = new Set(['nav', 'aside', 'footer', 'select']);
const FRAME_NAME = /crumb|navigation|navbar|navlinks|linktree|sidebar|menu|dropdown|jump|footer|widget/i;
/** A wrapper such as "with-sidebar" describes the layout, and holds the content too. */
const LAYOUT_NAME = /(?:with|has|no|without)[-_]?(?:\w+[-_])?(?:sidebar|menu)/i;

export function linksOf(page: Page): Link[] {
  return page.once(findLinks);
}

function findLinks(page: Page): Link[] {
  return page.elements.flatMap((element) => linkAt(element, page) ?? []);
}

export function linkAt(element: Element, page: Page): Link | undefined {
  const { href } = element.attribs;
  if (!href || href.startsWith('#') || (element.name !== 'a' && element.name !== 'link')) return undefined;
  const url = webUrl(withoutFragment(withoutSession(href.trim())), page.baseUrl);
  const own = new URL(page.url);
  if (!url || !isSameSite(url, own)) return undefined;
  return {
    element,
    url: url.origin === own.origin ? url : new URL(own.origin + url.pathname + url.search),
    text: textOf(element),
    hasFragment: /#./.test(href),
  };
}

/** The tags around a link. Classes are left out, since they mark rows as odd, unread or pinned. */
export function slotOf({ element }: Link): string {
  const tags: string[] = [];
  for (let around = parentOf(element); around && tags.length < SLOT_DEPTH; around = parentOf(around))
    if (!/^(?:b|strong|em|i|font)$/.test(around.name)) tags.push(around.name);
  return tags.join('<');
}

/** Whether it is in a menu, a breadcrumb trail or a sidebar, and so says nothing of what this page lists. */
export function isInFrame({ element }: Link): boolean {
  let around: Element | undefined = element;
  for (let depth = 0; around && depth < FRAME_DEPTH; depth++, around = parentOf(around)) {
    if (around.name === 'body' || around.name === 'main') break;
    const { class: classes = '', id = '', role = '' } = around.attribs;
    const names = `${classes} ${id} ${role}`;
    if (FRAME_TAGS.has(around.name) || (FRAME_NAME.test(names) && !LAYOUT_NAME.test(names))) return true;
  }
  return false;
}

/** Page numbers, arrows and counts name no thread or board. */
export function hasWords({ text }: Link): boolean {
  return /\p{L}/u.test(text);
}
