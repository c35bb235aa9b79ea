/** Reads a date as a forum displays it. */
import { UNIT_SECONDS, WORD, type DateWords } from './dateWords';

export interface DateContext {
  words: DateWords;
  now: Date;
  /** Decides 03/04/2020. It is asked only when the numbers allow both readings. */
  isMonthFirst(separator: string): boolean;
  /** The minutes by which the times shown are ahead of UTC. */
  offset: number;
}

const MINUTE = 60_000;
const DAY = 86_400_000;
const CLOCK = /(?<![\d:])(\d{1,2})(?::|h(?=\d\d\b))(\d\d)(?::(\d\d))?(?!\d)(?: ?([ap])\.? ?m\b\.?)?/;
const ZONE = /\b(?:utc|gmt) ?(?:([+-]) ?(\d{1,2})(?::?(\d\d))?)?/;
const YEAR_FIRST = /(?<!\d)(\d{4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,2})(?!\d)/;
export const YEAR_LAST = /(?<![\d./-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![./-]?\d)/;
const MONTH_AND_DAY = /(?<!\d)(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]/;
const TOKEN = /\d+|[\p{L}\p{M}]+/gu;
const FILLERS = new Set(['st', 'nd', 'rd', 'th', 'er', 'of', 'de', 'del']);
const ONE = /\b(?:an?|one|eine[mr]?|une?|una|uma?|een) (?=\p{L})/gu;

/** The instant in milliseconds, if the text holds a date. */
export function parseDateText(shown: string, context: DateContext): number | undefined {
  const text = shown.normalize('NFKC').toLowerCase();
  const zone = ZONE.exec(text);
  const zoneless = zone ? text.replace(zone[0], ' ') : text;
  const clock = CLOCK.exec(zoneless);
  const rest = clock ? zoneless.replace(clock[0], ' ') : zoneless;
  const offset = (zone ? zoneMinutes(zone) : context.offset) * MINUTE;
  const today = Math.floor((context.now.getTime() + offset) / DAY) * DAY;
  const day =
    numericDay(rest, today, context) ??
    namedDay(rest, today, context.words) ??
    recentDay(rest, today, context.words, clock !== null);
  if (day === undefined) return timeAgo(text, context);
  const time = clock ? timeOfDay(clock, text) : undefined;
  return time === undefined ? day : day + time - offset;
}

export function zoneMinutes([, sign, hours = '0', minutes = '0']: RegExpExecArray): number {
  return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes));
}

function timeOfDay(
  [, hours, minutes, seconds = '0', half]: RegExpExecArray,
  text: string,
): number | undefined {
  const isAfternoon = half === 'p' || /下午|晚上|午後|오후/.test(text);
  const hour = half || isAfternoon ? (Number(hours) % 12) + (isAfternoon ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59) return undefined;
  return (hour * 60 + Number(minutes)) * MINUTE + Number(seconds) * 1000;
}

/** With no year, it is the last such day. */
function dayOf(year: string | undefined, month: number, day: number, today: number): number | undefined {
  const thisYear = new Date(today).getUTCFullYear();
  let fullYear = year === undefined ? thisYear : Number(year);
  if (year === undefined && Date.UTC(fullYear, month, day) > today + DAY) fullYear--;
  if (fullYear < 100) fullYear += fullYear + 2000 <= thisYear + 1 ? 2000 : 1900;
  const date = new Date(Date.UTC(fullYear, month, day));
  const isReal = date.getUTCMonth() === month && date.getUTCDate() === day;
  return isReal && fullYear >= 1980 && fullYear <= thisYear + 1 ? date.getTime() : undefined;
}

function numericDay(text: string, today: number, context: DateContext): number | undefined {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return dayOf(iso[1], Number(iso[2]) - 1, Number(iso[3]), today);
  const short = MONTH_AND_DAY.exec(text);
  if (short) return dayOf(undefined, Number(short[1]) - 1, Number(short[2]), today);
  const match = YEAR_LAST.exec(text);
  if (!match) return undefined;
  const [first, second] = [Number(match[1]), Number(match[3])];
  const isMonthFirst = first <= 12 && (second > 12 || context.isMonthFirst(match[2] ?? ''));
  return isMonthFirst ? dayOf(match[4], first - 1, second, today) : dayOf(match[4], second - 1, first, today);
}

function namedDay(text: string, today: number, { months }: DateWords): number | undefined {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !FILLERS.has(token));
  const isDay = (token = ''): boolean => /^\d\d?$/.test(token);
  const yearIn = (token = ''): string | undefined => (/^(?:\d\d){1,2}$/.test(token) ? token : undefined);
  // From the end, since a weekday before the date can look like a month: "mar. 5 janv.".
  for (let at = tokens.length - 1; at >= 0; at--) {
    const month = months.get(tokens[at] ?? '');
    if (month === undefined) continue;
    const [before, after, last] = [tokens[at - 1], tokens[at + 1], tokens[at + 2]];
    let day: number | undefined;
    if (isDay(after) && last?.length === 4 && yearIn(last)) day = dayOf(last, month, Number(after), today);
    else if (isDay(before)) day = dayOf(yearIn(after), month, Number(before), today);
    else if (isDay(after))
      day = dayOf(
        before?.length === 4 && yearIn(before) ? before : yearIn(last),
        month,
        Number(after),
        today,
      );
    if (day !== undefined) return day;
  }
  return undefined;
}

function recentDay(text: string, today: number, words: DateWords, hasClock: boolean): number | undefined {
  const names = text.match(WORD) ?? [];
  if (names.length > (hasClock ? 8 : 2)) return undefined;
  for (const name of names) {
    const weekday = hasClock ? words.weekdays.get(name) : undefined;
    const back =
      weekday === undefined ? words.daysBack.get(name) : (new Date(today).getUTCDay() - weekday + 7) % 7 || 7;
    if (back !== undefined) return today - back * DAY;
  }
  return undefined;
}

/** "3 weeks, 2 days ago". It is cut to the unit shown, so that the next visit most often gives the same date. */
function timeAgo(text: string, { words, now }: DateContext): number | undefined {
  const isMarked = (text.match(WORD) ?? []).some((word) => words.past.has(word) && word.length > 1);
  let seconds = 0;
  let finest = UNIT_SECONDS.day;
  const rest = (isMarked ? text.replace(ONE, '1 ') : text).replace(
    /(?<![\d.,])(\d{1,3}) ?([\p{L}\p{M}]+)/gu,
    (whole, count: string, word: string) => {
      const unit = words.units.get(word);
      if (unit === undefined) return whole;
      seconds += Number(count) * unit;
      finest = Math.min(finest, unit);
      return /[前전]$/.test(word) ? '前' : '';
    },
  );
  const isJustNow = /^(?:just now|(?:a )?moments? ago|(?:a few |less than a )\w+ ago|刚刚)$/.test(text);
  if (!isJustNow && (seconds === 0 || !(isMarked || rest.includes('前') || !/[\p{L}\d]/u.test(rest))))
    return undefined;
  const step = isJustNow ? MINUTE : Math.max(finest * 1000, MINUTE);
  return Math.floor((now.getTime() - seconds * 1000) / step) * step;
}
