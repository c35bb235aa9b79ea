/** Times as files spell them. One that names no zone is taken as UTC, so that a file means the same on every machine. */

const YEAR_FIRST = /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?:(?:T|,? +)(?<clock>.+))?$/i;
const YEAR_LAST =
  /^(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)\k<mark>(?<year>\d{4})(?:,? +(?<clock>.+))?$/;
const DAY_AND_MONTH_NAME =
  /^(?:[a-z]{3,9},? +)?(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<name>[a-z]{3,9})\.?,?[ -](?<year>\d{4})(?:,? +(?:at )?(?<clock>.+))?$/i;
const MONTH_NAME_AND_DAY =
  /^(?:[a-z]{3,9},? +)?(?<name>[a-z]{3,9})\.? +(?<day>\d\d?)(?:st|nd|rd|th)?,? +(?<year>\d{4})(?:,? +(?:at )?(?<clock>.+))?$/i;
const CLOCK =
  /^(?<hour>\d\d?):(?<rest>\d\d(?::\d\d(?:[.,]\d+)?)?)\s*(?<half>[ap]m)?\s*(?:Z|UTC|GMT)?(?<offset>[+-]\d\d(?::?\d\d)?)?(?: \(.*\))?$/i;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** ISO 8601 in UTC, with milliseconds only where there are some. */
export function isoTime(moment: Date): string | undefined {
  return Number.isNaN(moment.getTime()) ? undefined : moment.toISOString().replace('.000Z', 'Z');
}

/** Nothing for what is no time, or could be two: 01/02/2024 is a day in January or one in February. */
export function readTime(spelling: string | number): string | undefined {
  const text = String(spelling).trim();
  // Unix time, in seconds or in milliseconds.
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return isoTime(new Date(Number(text) * 1000));
  if (/^\d{12,13}$/.test(text)) return isoTime(new Date(Number(text)));

  const parts = [YEAR_FIRST, YEAR_LAST, DAY_AND_MONTH_NAME, MONTH_NAME_AND_DAY].reduce<
    Partial<Record<string, string>> | undefined
  >((found, pattern) => found ?? pattern.exec(text)?.groups, undefined);
  const clock = CLOCK.exec(parts?.clock ?? '0:00')?.groups;
  if (!parts || !clock) return undefined;
  const [month, day] = monthAndDay(parts);
  const date = `${parts.year}-${twoDigits(month)}-${twoDigits(day)}`;
  // `Date` would turn 30 February into a day in March.
  if (!isoTime(new Date(date))?.startsWith(date)) return undefined;
  const hour = clock.half ? (Number(clock.hour) % 12) + (/p/i.test(clock.half) ? 12 : 0) : Number(clock.hour);
  const offset = clock.offset?.replace(':', '').padEnd(5, '0') ?? 'Z';
  return isoTime(new Date(`${date}T${twoDigits(hour)}:${clock.rest?.replace(',', '.')}${offset}`));
}

function monthAndDay({
  name,
  month,
  day,
  first,
  second,
  mark,
}: Partial<Record<string, string>>): [number, number] {
  if (name) return [MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1, Number(day)];
  if (month) return [Number(month), Number(day)];
  const [one, other] = [Number(first), Number(second)];
  // Nobody who writes dates with full stops puts the month first.
  if (one > 12 || one === other || mark === '.') return [other, one];
  return other > 12 ? [one, other] : [NaN, NaN];
}

function twoDigits(value: number): string {
  return String(value).padStart(2, '0');
}
