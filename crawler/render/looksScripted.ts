import type { Page } from '../read';
import { select, textOf } from '../read/dom';

/** Less than this outside links, menus and headings is a frame with nothing in it yet. */
const LEAST_CHARACTERS = 600;

/** Whether a browser might show more of the page than its HTML holds. */
export function looksScripted(page: Page): boolean {
  if (!page.elements.some(({ name, attribs }) => name === 'script' && !attribs.type?.includes('json')))
    return false;
  const asksForScripts = select(page, 'noscript').some((element) => /javascript/i.test(textOf(element)));
  return (
    asksForScripts || textOf(page.document, 'a, nav, header, footer, noscript').length < LEAST_CHARACTERS
  );
}
