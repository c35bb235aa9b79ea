/** What a page says about itself in its `meta` and `link` elements. */
import { webUrl, withoutFragment, withoutSession } from './addresses';
import { textOf, tidy } from './dom';
import type { Page } from './page';

export interface Head {
  /** By lower-case name or property. */
  meta: Map<string, string>;
  generator: string;
  title: string;
  siteName?: string;
  canonicalUrl?: string;
  nextUrl?: string;
  previousUrl?: string;
}

export function headOf(page: Page): Head {
  return page.once(readHead);
}

function readHead(page: Page): Head {
  const meta = new Map<string, string>();
  const links = new Map<string, string>();
  let title = '';
  let generator = '';
  for (const element of page.elements) {
    const { name, attribs } = element;
    if (name === 'title') title ||= textOf(element);
    else if (name === 'meta' && attribs.content) {
      const key = (attribs.property ?? attribs.name ?? '').toLowerCase();
      if (key === 'generator') generator += `${attribs.content} `;
      else if (!meta.has(key)) meta.set(key, tidy(attribs.content));
    } else if (name === 'link' && attribs.rel && attribs.href)
      links.set(attribs.rel.toLowerCase(), attribs.href);
  }
  const linked = (rel: string): string | undefined => {
    const url = webUrl(links.get(rel), page.baseUrl);
    return url && withoutFragment(withoutSession(url.href));
  };
  return {
    meta,
    generator,
    title,
    siteName: meta.get('og:site_name'),
    canonicalUrl: linked('canonical'),
    nextUrl: linked('next'),
    previousUrl: linked('prev'),
  };
}
