/** The words that dates are written in, for any language, from the runtime's own locale data. */

export const UNIT_SECONDS = {
  second: 1,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
  month: 2_629_800,
  year: 31_557_600,
};
type Unit = keyof typeof UNIT_SECONDS;
const UNITS = Object.keys(UNIT_SECONDS) as Unit[];

export interface DateWords {
  /** From 0. */
  months: Map<string, number>;
  /** From 0, which is Sunday. */
  weekdays: Map<string, number>;
  /** A unit's length in seconds. */
  units: Map<string, number>;
  /** "Today" is 0 and "yesterday" 1. */
  daysBack: Map<string, number>;
  /** Words such as "ago". */
  past: Set<string>;
}

export const WORD = /[\p{L}\p{M}]+/gu;
const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Many themes declare English, or nothing, whatever their language. */
const COMMON_LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru', 'zh'];
/** Forms that forums use and the locale data lacks. */
const OTHER_UNITS = {
  s: 1,
  secs: 1,
  m: 60,
  mins: 60,
  h: 3600,
  hrs: 3600,
  d: 86_400,
  w: 604_800,
  wks: 604_800,
  mos: 2_629_800,
  y: 31_557_600,
  yrs: 31_557_600,
  月前: 2_629_800,
  tage: 86_400,
  monate: 2_629_800,
  jahre: 31_557_600,
};

const known = new Map<string, DateWords>();

/** A page's own language decides a word that two languages use differently. */
export function dateWords(language: string): DateWords {
  const key = COMMON_LANGUAGES.includes(language) ? 'en' : language;
  let words = known.get(key);
  if (!words) {
    words = key === 'en' ? commonWords() : learn(structuredClone(dateWords('en')), key);
    known.set(key, words);
  }
  return words;
}

function commonWords(): DateWords {
  const words: DateWords = {
    months: new Map([
      ['sept', 8],
      ['mrz', 2],
    ]),
    weekdays: new Map(),
    units: new Map(Object.entries(OTHER_UNITS)),
    daysBack: new Map(),
    past: new Set(['her']),
  };
  return COMMON_LANGUAGES.reduceRight(learn, words);
}

function learn(words: DateWords, language: string): DateWords {
  // With a day beside it, a month's name takes the case that dates use.
  const calendar = new Intl.DateTimeFormat(language, {
    weekday: 'long',
    day: 'numeric',
    month: 'long',
    timeZone: 'UTC',
    calendar: 'gregory',
  });
  const short = new Intl.DateTimeFormat(language, { month: 'short', timeZone: 'UTC', calendar: 'gregory' });
  for (let month = 0; month < 12; month++) {
    const date = new Date(Date.UTC(2001, month, 1));
    const parts = calendar.formatToParts(date);
    const named = (type: string): string =>
      wordsOf(parts.find((part) => part.type === type)?.value ?? '').join('');
    const name = named('month');
    for (const form of [name, name.slice(0, 3), name.slice(0, 4), wordsOf(short.format(date)).join('')])
      if (form.length >= 3) words.months.set(form, month);
    words.weekdays.set(named('weekday'), date.getUTCDay());
  }
  for (const style of ['short', 'long'] as const)
    learnUnits(words, new Intl.RelativeTimeFormat(language, { style }));
  const casual = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  for (const days of [0, 1, 2]) {
    const phrase = casual.format(-days, 'day');
    const name = wordsOf(phrase);
    if (!/\d/.test(phrase) && (name.length === 1 || days === 0)) words.daysBack.set(name[0] ?? '', days);
  }
  return words;
}

function learnUnits(words: DateWords, format: Intl.RelativeTimeFormat): void {
  const years = wordsOf(format.format(-5, 'year'));
  const past = wordsOf(format.format(-5, 'hour')).filter((word) => years.includes(word));
  for (const word of past) words.past.add(word);
  for (const unit of UNITS)
    // These counts bring out each plural form.
    for (const count of [-1, -2, -5])
      for (const word of wordsOf(format.format(count, unit)))
        if (!past.includes(word) && word.length > 1) {
          words.units.set(word, UNIT_SECONDS[unit]);
        }
}
