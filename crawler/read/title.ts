/** A thread's title, where no engine says which element holds it. */
import { parentOf, select, textOf } from './dom';
import { headOf } from './head';
import type { Page } from './page';

const SEPARATOR =
  /\s+(?:[-–—|•·»«›:/]|::|>>?)\s+|\s*[|｜]\s*|(?<=[\u3000-\u9fff？！])[-_]|[-_](?=[\u3000-\u9fff])/;
const PAGE_NUMBER = /\s*[-–|,(]?\s*\b(?:page|seite|página|pagina) \d+(?: (?:of|von|de) \d+)?\)?$/i;
const LONGEST_TITLE = 400;
const fold = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

const SITE_HEADING = /site|logo|brand|masthead/i;

/** The window's title holds the thread's among the site's and the board's names. A heading that it repeats marks the part. */
export function titleOf(page: Page): string {
  const head = headOf(page);
  const declared = (head.meta.get('og:title') ?? head.meta.get('twitter:title') ?? '').slice(
    0,
    LONGEST_TITLE,
  );
  const window = head.title.slice(0, LONGEST_TITLE);
  const all = select(page, 'h1, h2, h3, [itemprop=headline]').map((heading) => {
    const text = textOf(heading, '.label, .badge, .prefix, button').slice(0, LONGEST_TITLE);
    const names = [heading, parentOf(heading)]
      .map((near) => `${near?.attribs.id} ${near?.attribs.class}`)
      .join();
    return {
      text,
      folded: fold(text),
      isMain: heading.name === 'h1',
      isSite: names.length < 120 && SITE_HEADING.test(names),
    };
  });
  const stated = [fold(declared), fold(window)];
  const siteNames = new Set([
    fold(head.siteName ?? ''),
    ...all.filter(({ isSite }) => isSite).map(({ folded }) => folded),
  ]);
  const likely = mainPart(declared, siteNames) || mainPart(window, siteNames);
  const headings = all.filter(({ folded }) => folded && !siteNames.has(folded));
  const isLongEnough = (text: string): boolean => text.length * 2 >= likely.length;
  const repeated = headings
    .filter(({ text, folded, isMain }) =>
      stated.some((title) =>
        isLongEnough(text) ? title.includes(folded) : isMain && title.startsWith(folded),
      ),
    )
    .sort((one, other) => other.text.length - one.text.length);
  // Sites cut a long title short for the window.
  const start = fold(likely);
  const whole = start.length >= 20 ? headings.find(({ folded }) => folded.startsWith(start)) : undefined;
  const best = repeated.find(({ folded }) => folded.includes(start)) ?? repeated[0] ?? whole;
  return best?.text ?? (likely || (headings[0]?.text ?? window));
}

function mainPart(title: string, siteNames: Set<string>): string {
  const parts = title
    .split(SEPARATOR)
    .map((part) => part.replace(PAGE_NUMBER, '').trim())
    .filter((part) => part && !siteNames.has(fold(part)));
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
