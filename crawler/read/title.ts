/** A thread's title, where no engine says which element holds it. */
import { select, textOf } from './dom';
import { headOf } from './head';
import type { Page } from './page';

const SEPARATOR =
  /\s+(?:[-–—|•·»«›:/]|::|>>?)\s+|\s*[|｜]\s*|(?<=[\u3000-\u9fff？！])[-_]|[-_](?=[\u3000-\u9fff])/;
const PAGE_NUMBER = /\s*[-–|,(]?\s*\b(?:page|seite|página|pagina) \d+(?: (?:of|von|de) \d+)?\)?$/i;
const LONGEST_TITLE = 400;
const fold = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** The window's title holds the thread's among the site's and the board's names. A heading that it repeats marks the part. */
export function titleOf(page: Page): string {
  const head = headOf(page);
  const declared = (head.meta.get('og:title') ?? head.meta.get('twitter:title') ?? '').slice(
    0,
    LONGEST_TITLE,
  );
  const window = head.title.slice(0, LONGEST_TITLE);
  const site = fold(head.siteName ?? '');
  const stated = [fold(declared), fold(window)];
  const likely = mainPart(declared && fold(declared) !== site ? declared : window, site);
  const headings = select(page, 'h1, h2, h3, [itemprop=headline]')
    .map((heading) => ({ level: heading.name, text: textOf(heading, '.label, .badge, .prefix, button') }))
    .filter(({ text }) => text && text.length <= LONGEST_TITLE && fold(text) !== site);
  const repeated = headings
    .filter(({ text }) => stated.some((title) => fold(text) && title.includes(fold(text))))
    .filter(({ level, text }) => level === 'h1' || text.length * 2 >= likely.length)
    .sort((one, other) => other.text.length - one.text.length)[0]?.text;
  const isFirstPart = repeated !== undefined && stated.some((title) => title.startsWith(fold(repeated)));
  if (repeated && (isFirstPart || repeated.length * 2 >= likely.length)) return repeated;
  // Sites cut a long title short for the window.
  const start = fold(likely);
  const whole =
    start.length >= 20 ? headings.find(({ text }) => fold(text).startsWith(start))?.text : undefined;
  return whole ?? (likely || (headings[0]?.text ?? ''));
}

function mainPart(title: string, site: string): string {
  const parts = title
    .split(SEPARATOR)
    .map((part) => part.replace(PAGE_NUMBER, '').trim())
    .filter((part) => part && fold(part) !== site);
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best), '');
  return parts[0] &&
    parts[0].length * 2 >= longest.length &&
    !/\b(?:forums?|community|board)$/i.test(parts[0])
    ? parts[0]
    : longest;
}

/** The site's name for itself: declared, else the end of the window's title. */
export function siteNameOf(page: Page): string | undefined {
  const { siteName, title } = headOf(page);
  const parts = title
    .slice(0, LONGEST_TITLE)
    .split(SEPARATOR)
    .filter((part) => !/^(?:index page|index|home|forums?|page \d+)$/i.test(part));
  return siteName || parts.at(-1) || undefined;
}
