import { labelTerm, scan, wordsOf, type Word } from '../text/tokens';

export interface Query {
  /** A whole question or a log. It is not held to its quotes, its spelling or every one of its words. */
  isPasted: boolean;
  words: Word[];
  /** Each term, with how much the searcher means it: 1 for a word typed once. */
  emphasis: Map<string, number>;
  /** Runs of terms that a thread must hold, and must not. */
  phrases: string[][];
  exclusions: string[][];
  /** It has words outside its quotes, so the quotes may be an error message's own. */
  isQuotingInPassing: boolean;
  /** Label terms that a thread must hold. */
  labels: string[];
  /** Host names or parts of them. A thread is in any one. */
  forums: string[];
  after?: number;
  before?: number;
  isSolved?: boolean;
  notices: string[];
}

const TYPED_WORDS = 30;
const MOST_OPERATORS = 20;
/** About as many as a title has. */
export const OPENING_WORDS = 12;
const OPENING_EMPHASIS = 1;
const MOST_REPEATS = 5;

const QUOTED = '["“”„«]([^"“”„«»]*)["“”»]';
const OPERATOR = new RegExp(
  String.raw`(?<!\S)(not|forum|site|board|tag|author|before|after|is):(?:${QUOTED}|([^\s:]\S*))`,
  'gi',
);
const PHRASE = new RegExp(QUOTED, 'g');

/** Dates and times differ in every log, so they only match by accident. */
const TIMESTAMP =
  /\b\d{4}[-/]\d\d[-/]\d\d(?:T|\b)|(?<![\d:])\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) {1,2}\d\d?(?= \d\d:)|\[ {0,8}\d+\.\d{6}\]/g;
/** The folders of a path are the searcher's own; the file's name at its end is what others will have seen too. */
const FOLDERS = /(?<![\w.\\/-])(?:[A-Za-z]:|~|\.{1,2})?(?:[\\/][\w.@ -]{0,40}[\w.@-](?=[\\/]))+[\\/]/g;
const FOLDER_EMPHASIS = 0.3;

/** Reads a query as people type or paste it. Nothing in it is an error, and a leading hyphen excludes nothing. */
export function parseQuery(input: string): Query {
  const raw = input.trim();
  const isPasted = raw.includes('\n') || raw.split(/\s+/, TYPED_WORDS + 1).length > TYPED_WORDS;
  const query: Query = {
    ...{ isPasted, words: [], emphasis: new Map(), notices: [] },
    ...{ phrases: [], exclusions: [], labels: [], forums: [], isQuotingInPassing: false },
  };
  const text = takeOperators(raw, query).trim();
  const quoted = new Set(
    isPasted ? [] : text.match(PHRASE)?.flatMap((phrase) => phrase.match(TIMESTAMP) ?? []),
  );
  const withoutTimes = text.replace(TIMESTAMP, (time) => (quoted.has(time) ? time : ' '));
  if (!isPasted) {
    const phrases = [...text.matchAll(PHRASE)].map(([, phrase = '']) => termsIn(phrase));
    query.phrases = phrases.filter((terms) => terms.length > 0);
    query.isQuotingInPassing = query.phrases.length > 0 && wordsOf(text.replace(PHRASE, ' ')).length > 0;
  }
  weighWords(wordsOf(withoutTimes).length > 0 ? withoutTimes : text, query);
  return query;
}

export function isEmptyQuery({ emphasis, labels, forums, after, before, isSolved }: Query): boolean {
  return emphasis.size + labels.length + forums.length === 0 && (after ?? before ?? isSolved) === undefined;
}

function termsIn(text: string): string[] {
  return wordsOf(text).map(({ term }) => term);
}

/** In pasted text only the operators before or after all of it are the searcher's own. */
function takeOperators(raw: string, query: Query): string {
  const masked = raw.replace(OPERATOR, (operator) => ' '.repeat(operator.length));
  const start = masked.length - masked.trimStart().length;
  const end = masked.trimEnd().length;
  const phrases = [...masked.matchAll(PHRASE)].map(({ 0: phrase, index }) => [index, index + phrase.length]);
  let count = 0;
  return raw.replace(OPERATOR, (operator, name: string, quoted?: string, bare?: string, at = 0) => {
    const isQuoted = phrases.some(([from = 0, to = 0]) => at > from && at < to);
    if (isQuoted || (query.isPasted && at >= start && at < end) || ++count > MOST_OPERATORS) return operator;
    return applyOperator(query, name.toLowerCase(), quoted ?? bare ?? '') ? ' ' : operator;
  });
}

/** False for what only looks like an operator, and is searched for as text. */
function applyOperator(query: Query, name: string, value: string): boolean {
  switch (name) {
    case 'not':
      if (termsIn(value).length > 0) query.exclusions.push(termsIn(value));
      return true;
    case 'board':
    case 'tag':
    case 'author':
      query.labels.push(labelTerm(name, value));
      return true;
    case 'before':
    case 'after':
      query[name] = startOfDate(value) ?? query[name];
      if (startOfDate(value) === undefined)
        query.notices.push(`${name}:${value} was left out; write the date as 2024, 2024-03 or 2024-03-31.`);
      return true;
    case 'is':
      if (!/^(un)?solved$/i.test(value)) return false;
      query.isSolved = value.toLowerCase() === 'solved';
      return true;
    default:
      query.forums.push(value.toLowerCase().replace(/^https?:\/\/|\/+$/g, ''));
      return true;
  }
}

function startOfDate(value: string): number | undefined {
  const [, year, month = '1', day = '1'] = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/.exec(value) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1 ? date.getTime() : undefined;
}

/** A repeated word counts more, up to a point, and so do the opening words of a pasted question: its title. */
function weighWords(text: string, query: Query): void {
  const inFolder = new Uint8Array(text.length);
  for (const { 0: folders, index } of text.matchAll(FOLDERS)) inFolder.fill(1, index, index + folders.length);
  const firstLineEnd = text.indexOf('\n');
  const counts = new Map<string, number>();
  const stopWords = new Map<string, number>();
  const opening = new Set<string>();
  scan(text, ({ words, wholes }, start) => {
    const isOpening = firstLineEnd < 0 ? query.words.length < OPENING_WORDS : start < firstLineEnd;
    const add = (term: string, to: Map<string, number>): void => {
      if (inFolder[start]) return void to.set(term, to.get(term) ?? FOLDER_EMPHASIS);
      to.set(term, Math.min(MOST_REPEATS, (to.get(term) ?? 0) + 1));
      if (query.isPasted && isOpening) opening.add(term);
    };
    for (const word of words) {
      query.words.push(word);
      add(word.term, word.isStopWord ? stopWords : counts);
    }
    for (const term of wholes) add(term, counts);
  });
  for (const [term, count] of counts.size > 0 ? counts : stopWords)
    query.emphasis.set(term, count + (opening.has(term) ? OPENING_EMPHASIS : 0));
}
