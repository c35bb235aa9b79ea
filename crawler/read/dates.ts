/** Finds the time in an element: a machine-readable one, else the one displayed, in the page's language and order. */
import type { Element } from 'domhandler';
import { parseDateText, YEAR_LAST, zoneMinutes, type DateContext } from './dateText';
import { dateWords } from './dateWords';
import { findIn, isText, textOf, tidy } from './dom';
import type { Page } from './page';

export interface PostTime {
  /** ISO 8601, in UTC. */
  iso: string;
  /** Whether the page gave it for machines. A displayed time may be rounded, or relative to the visit. */
  isExact: boolean;
}

export interface DateReader {
  /** Reads the element or what is in it, leaving out descendants that match `without`. */
  inElement(element: Element | undefined, without?: string): PostTime | undefined;
  inText(text: string): PostTime | undefined;
}

const LONGEST_DATE_LINE = 200;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;
const TIME_ATTRIBUTES = [
  'datetime',
  'data-timestamp',
  'data-time',
  'data-utc',
  'data-node-publishdate',
  'data-datetime',
  'data-date',
  'ts',
  'content',
  'title',
];

function timeAt(milliseconds: number | undefined, isExact: boolean): PostTime | undefined {
  if (milliseconds === undefined || Number.isNaN(milliseconds)) return undefined;
  return { iso: new Date(milliseconds).toISOString().replace('.000Z', 'Z'), isExact };
}

/** Reads ISO 8601 and Unix times. With no zone it is UTC, whatever this machine's zone. */
export function exactTime(value: string | null | undefined): PostTime | undefined {
  if (!value) return undefined;
  if (/^1\d{9}(?:\d{3})?$/.test(value)) return timeAt(Number(value.padEnd(13, '0')), true);
  const [, day, clock = '00:00', zone = 'Z'] = ISO_DATE.exec(value.trim()) ?? [];
  return day ? timeAt(Date.parse(`${day}T${clock}${zone.replace(/utc/i, 'Z')}`), true) : undefined;
}

export function exactTimeOf({ attribs }: Element): PostTime | undefined {
  for (const name of TIME_ATTRIBUTES) {
    const time = exactTime(attribs[name]);
    if (time) return time;
  }
  return undefined;
}

export function dateReader(page: Page): DateReader {
  return page.once(makeReader);
}

function makeReader(page: Page): DateReader {
  let context: DateContext | undefined;
  const inText = (text: string): PostTime | undefined =>
    text && text.length <= LONGEST_DATE_LINE
      ? timeAt(parseDateText(tidy(text), (context ??= contextOf(page))), false)
      : undefined;
  // A relative date often has the full one as its tooltip.
  const inTooltip = ({ attribs }: Element): PostTime | undefined =>
    /\d/.test(attribs.title ?? '') ? inText(attribs.title ?? '') : undefined;
  return {
    inText,
    inElement(element, without) {
      if (!element) return undefined;
      const exact = exactTimeOf(element)
        ? element
        : findIn(element, (inner) => exactTimeOf(inner) !== undefined);
      if (exact) return exactTimeOf(exact);
      const text = textOf(element, without);
      const titled = element.attribs.title
        ? element
        : findIn(element, (inner) => inner.name !== 'a' && inner.name !== 'img' && 'title' in inner.attribs);
      const tooltip = titled && inTooltip(titled);
      // MyBB's tooltip holds only the day, with the time of day beside it.
      const hasOnlyDay = tooltip && !titled.attribs.title?.includes(':') && /\d:\d\d/.test(text);
      return hasOnlyDay ? inText(`${titled.attribs.title} ${text}`) : (tooltip ?? inText(text));
    },
  };
}

const STATED_ZONE =
  /(?:all times are|alle zeit\w+|heures (?:sont )?au format|fuseau horaire|todos los horarios|tutti gli orari|alle tijden|strefa czasowa|часовой пояс)[^]{0,90}?(?:UTC|GMT|WEZ) ?(?:([+-]) ?(\d{1,2})(?::(\d\d))?)?/i;
const FOOTER_CHARACTERS = 30_000;

function contextOf(page: Page): DateContext {
  const root = page.elements.find((element) => element.name === 'html')?.attribs;
  const [, language = 'en', region = ''] =
    /^([a-z]{2})(?:[-_]([a-z]{2}))?\b/.exec((root?.lang ?? root?.['xml:lang'] ?? '').toLowerCase()) ?? [];
  const zone = STATED_ZONE.exec(page.source.slice(-FOOTER_CHARACTERS));
  let votes: Map<string, number> | undefined;
  return {
    words: dateWords(language),
    now: page.fetchedAt,
    offset: zone ? zoneMinutes(zone) : 0,
    isMonthFirst(separator) {
      const vote = (votes ??= monthFirstVotes(page)).get(separator);
      if (vote) return vote > 0;
      return separator !== '.' && language === 'en' && (region === '' || region === 'us');
    },
  };
}

/** For each separator, how many more of the page's dates can only be month first than can only be day first. */
function monthFirstVotes(page: Page): Map<string, number> {
  const votes = new Map<string, number>();
  for (const element of page.elements)
    for (const child of element.children) {
      // A long text is a post, whose writer may put the day elsewhere than the forum does.
      const match = isText(child) && child.data.length < LONGEST_DATE_LINE && YEAR_LAST.exec(child.data);
      if (!match || tidy(child.data).length > 50) continue;
      const [, first, separator = '', second] = match;
      votes.set(
        separator,
        (votes.get(separator) ?? 0) + Number(Number(second) > 12) - Number(Number(first) > 12),
      );
    }
  return votes;
}
