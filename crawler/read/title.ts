/** A thread's title, where no engine says which element holds it. */
import { parentOf, select, textOf, tidy } from './dom';
import { headOf } from './head';
import type { Page } from './page';

const SEPARATOR =
  /\s+(?:[-–—|•·»«›:/]|::|>>?)\s+|\s*[|｜]\s*|(?<=[\u3000-\u9fff？！])[-_]|[-_](?=[\u3000-\u9fff])/;
const PAGE_NUMBER = /\s*[-–|,(]?\s*\b(?:page|seite|página|pagina) \d+(?: (?:of|von|de) \d+)?\)?$/i;
const LONGEST_TITLE = 400;
const fold = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

const SITE_HEADING = /site|logo|brand|masthead/i;
const SITE_WORDS =
  /forums?|community|board|official|support|users?|news|the|com|net|org|viewtopic|论坛|社区/g;
const HEADINGS = 'h1, h2, h3, h4, [itemprop=headline], .title, .subject, [class*=-title], [class*=_title]';
const MOST_HEADINGS = 60;

interface Heading {
  text: string;
  folded: string;
  isMain: boolean;
  isSite: boolean;
}

function headingsOf(page: Page): Heading[] {
  const elements = select(page, HEADINGS).filter(({ name }, at) => at < MOST_HEADINGS || name === 'h1');
  return elements.slice(0, MOST_HEADINGS * 2).flatMap((heading) => {
    const text = textOf(heading, '.label, .badge, .prefix, button');
    if (!text || text.length > LONGEST_TITLE) return [];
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
}

/** The window's title holds the thread's among the site's and the board's names. A heading that it repeats marks the part. */
export function titleOf(page: Page): string {
  return page.once(readTitle);
}

function readTitle(page: Page): string {
  const { meta, title, siteName } = headOf(page);
  const stated = [meta.get('og:title') ?? meta.get('twitter:title') ?? '', title].map((text) =>
    tidy(text.slice(0, LONGEST_TITLE).replace(/<br ?\/?>/g, ' ')),
  );
  const all = headingsOf(page);
  const siteNames = new Set([
    fold(siteName ?? ''),
    ...all.filter(({ isSite }) => isSite).map(({ folded }) => folded),
  ]);
  const url = new URL(page.url);
  const hostWords = url.hostname
    .split('.')
    .map(fold)
    .filter((word) => word.length > 3);
  const isSite = (part: string): boolean =>
    siteNames.has(fold(part)) ||
    (part.length < 60 &&
      hostWords.reduce((rest, word) => rest.replace(word, ''), fold(part)).replace(SITE_WORDS, '') === '');
  const headings = all.filter(({ text }) => !isSite(text));
  const likely = stated.map((text) => mainPart(text, isSite)).find(Boolean) ?? '';

  const chosen =
    headingFor(likely, stated, headings) ??
    (likely || (headings.find(({ isMain }) => isMain) ?? headings[0])?.text || title);
  const lastPart = partsOf(chosen).slice(1).at(-1);
  const own = lastPart && isSite(lastPart) ? mainPart(chosen, isSite) || chosen : chosen;
  return bySlug(url, own, [
    ...headings.map(({ text }) => text),
    ...stated.flatMap(leadingRuns),
    ...stated.flatMap(partsOf),
  ]);
}

function headingFor(likely: string, stated: string[], headings: Heading[]): string | undefined {
  const titles = stated.map(fold);
  const start = fold(likely);
  const repeated = headings
    .filter(({ text, folded, isMain }) =>
      titles.some((title) =>
        text.length * 2 >= likely.length ? title.includes(folded) : isMain && title.startsWith(folded),
      ),
    )
    .sort((one, other) => Number(other.isMain) - Number(one.isMain) || other.text.length - one.text.length);
  // Sites cut a long title short for the window.
  const isCut = /(?:\.\.\.|…)$/.test(likely);
  const whole =
    start.length >= 20
      ? headings.find(({ folded, isMain }) => (isMain || isCut) && folded.startsWith(start))
      : undefined;
  return (repeated.find(({ folded }) => folded.includes(start)) ?? whole ?? repeated[0])?.text;
}

function partsOf(title: string): string[] {
  return title
    .split(SEPARATOR)
    .map((part) => part.replace(PAGE_NUMBER, '').trim())
    .filter(Boolean);
}

/** A title may have a dash of its own, so it may end at any separator. */
function leadingRuns(title: string): string[] {
  return [...title.matchAll(new RegExp(SEPARATOR, 'g'))].map(({ index }) => title.slice(0, index));
}

function mainPart(title: string, isSite: (part: string) => boolean): string {
  const all = partsOf(title);
  const parts = all.filter(
    (part, at) =>
      !isSite(part) &&
      !(
        all.length > 1 &&
        (at === 0 || at === all.length - 1) &&
        /\b(?:forums|community|boards)$|\bForum$/i.test(part) &&
        part.length < 50
      ),
  );
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best), '');
  return parts[0] && parts[0].length * 2 >= longest.length ? parts[0] : longest;
}

const wordsOf = (text: string): Set<string> =>
  new Set(
    text
      .normalize('NFD')
      .toLowerCase()
      .replace(/[\p{M}'’]/gu, '')
      .match(/[a-z]{2,}/g),
  );

/** An address that spells out the title overrules a choice that lacks much of it. */
function bySlug({ pathname, search }: URL, chosen: string, others: string[]): string {
  const slugs = pathname
    .replace(/\.[a-z]+$/, '')
    .split('/')
    .filter((segment) => segment && !/^(?:page-?|p)\d+$/.test(segment))
    .map((segment) => wordsOf(segment.includes('%') ? '' : segment));
  // An earlier folder may be the board's name.
  const slug = slugs.at(-1);
  if (!slug || slug.size < 3 || (search !== '' && !/\d/.test(pathname))) return chosen;
  const match = (text: string): { recall: number; f1: number } => {
    const words = wordsOf(text);
    const shared = [...slug].filter((word) => words.has(word)).length;
    return { recall: shared / slug.size, f1: (2 * shared) / (slug.size + words.size) };
  };
  const [best] = others.map((text) => ({ text, ...match(text) })).sort((one, other) => other.f1 - one.f1);

  const isBetter = best !== undefined && best.recall >= 0.8 && best.recall > match(chosen).recall + 0.25;

  return isBetter ? best.text : chosen;
}

/** The site's name for itself: declared, else the end of the window's title. */
export function siteNameOf(page: Page): string | undefined {
  const { siteName, title } = headOf(page);
  const parts = partsOf(title.slice(0, LONGEST_TITLE)).filter(
    (part) => !/^(?:index page|index|home|forums?)$/i.test(part),
  );
  return siteName || parts.at(-1) || undefined;
}
