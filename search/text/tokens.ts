import { stemmer } from 'stemmer';
import { eng } from 'stopword';

/** One word of a text. Queries, documents and highlights all meet in `term`. */
export interface Word {
  /** The stem of an English word, else the same as `spelling`. */
  term: string;
  /** In lower case and without accents. */
  spelling: string;
  isStopWord: boolean;
  /** Its place in its chunk. */
  offset: number;
  length: number;
  /** Filled in by `senseOf`. */
  sense: { vector?: Float32Array; rarity: number } | undefined;
}

/** A run of text without spaces, such as `routers`, `node.js`, `-xzf` or a stretch of Chinese. */
export interface Chunk {
  words: readonly Word[];
  /** Terms for the chunk as a whole: `nodejs`, `-xzf`. */
  wholes: readonly string[];
  /** Terms that find the chunk but that it does not ask for: `2.1` finds `2.1.3`, and one character a Chinese word. */
  broader: readonly string[];
}

const LONGEST_TERM = 64;
const CACHED_CHUNKS = 30_000;

/** Scripts that put no spaces between words. They are indexed as overlapping pairs of characters. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const SIGN = String.raw`(?:\+\+|(?<=(?<![a-zA-Z0-9])[a-zA-Z])#(?![a-zA-Z]))?`;

function patternsFor(letter: string, marks: string, unspaced: string): { chunk: RegExp; word: RegExp } {
  const run = `${letter}[${letter}${marks}]*`;
  return {
    chunk: new RegExp(
      String.raw`(?:(?<![${letter}\-])--?)?${run}(?:[._'’\-]${run})*${SIGN}${unspaced}`,
      'gv',
    ),
    word: new RegExp(String.raw`[vV]?\d+(?:\.\d+)+|${run}(?:['’]${run})*${SIGN}`, 'gv'),
  };
}

/** Most text has no letter beyond ASCII, and for that the same patterns compile and run several times faster. */
const BEYOND_ASCII = /[^\0-\xa9\u2000-\u206f]/;
const ASCII = patternsFor('[a-zA-Z0-9]', '', '');
const UNICODE = patternsFor(
  String.raw`[[\p{L}\p{N}]--${UNSPACED}]`,
  String.raw`\p{Mn}\p{Mc}`,
  `|${UNSPACED}+`,
);
const IS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v');

const STOP_WORDS = new Set(eng);
/** Letters that Unicode does not decompose. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };

const NONE: readonly string[] = [];
const cache = new Map<string, Chunk>();

/** Calls back with each chunk of a text and where it starts. */
export function scan(text: string, visit: (chunk: Chunk, start: number, source: string) => void): void {
  const pattern = (BEYOND_ASCII.test(text) ? UNICODE : ASCII).chunk;
  for (let at = 0; ;) {
    // Set each time, since `visit` may scan another text.
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) return;
    const source = match[0];
    at = match.index + source.length;
    let chunk = cache.get(source);
    if (!chunk) {
      // A match is a view of its text, and the cache would keep all of that alive.
      const copy = source.split('').join('');
      chunk = readChunk(copy);
      if (cache.size >= CACHED_CHUNKS) cache.clear();
      if (source.length <= LONGEST_TERM) cache.set(copy, chunk);
    }
    visit(chunk, match.index, source);
  }
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  scan(text, (chunk) => {
    for (const word of chunk.words) words.push(word);
  });
  return words;
}

export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, '')
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

/** Whether a word could be misspelt, as a code or a number cannot. */
export function isPlainWord(spelling: string): boolean {
  if (!BEYOND_ASCII.test(spelling)) return /^[a-z]{3,24}$/.test(spelling);
  return /^\p{L}{3,24}$/u.test(spelling) && !IS_UNSPACED.test(spelling);
}

export function termOf(spelling: string): string {
  // Shorter words are mostly abbreviations, such as "dns" and "ios", that only look like plurals.
  return /^[a-z]{4,}$/.test(spelling) ? stemmer(spelling) : spelling;
}

function toWord(spelling: string, offset: number, length: number): Word {
  return {
    term: termOf(spelling),
    spelling,
    isStopWord: STOP_WORDS.has(spelling),
    offset,
    length,
    sense: undefined,
  };
}

function readChunk(source: string): Chunk {
  if (/^[a-zA-Z]{1,64}$/.test(source))
    return { words: [toWord(source.toLowerCase(), 0, source.length)], wholes: NONE, broader: NONE };
  if (!BEYOND_ASCII.test(source)) return readSpaced(source, ASCII.word);
  return IS_UNSPACED.test(source) ? readUnspaced(source) : readSpaced(source, UNICODE.word);
}

function readSpaced(source: string, pattern: RegExp): Chunk {
  const words = [...source.matchAll(pattern)].map(({ 0: written, index }) => {
    const spelling = fold(written).replace(/^v(?=\d+\.)|['’]s$|['’]/g, '');
    return toWord(spelling.slice(0, LONGEST_TERM), index, written.length);
  });
  const spellings = words.map(({ spelling }) => spelling);
  const joined = spellings
    .map((next, index) => (/^\d/.test(next) && /\d$/.test(spellings[index - 1] ?? '') ? `.${next}` : next))
    .join('')
    .slice(0, LONGEST_TERM);
  const wholes = words.length > 1 ? [termOf(joined)] : [];
  if (source.startsWith('-')) wholes.push(`-${joined}`);
  return {
    words,
    wholes,
    broader: spellings.flatMap((spelling) => /^\d+\.\d+(?=\.\d)/.exec(spelling)?.[0] ?? []),
  };
}

function readUnspaced(source: string): Chunk {
  const characters = [...source];
  if (characters.length === 1)
    return { words: [toWord(fold(source), 0, source.length)], wholes: [], broader: [] };
  let offset = 0;
  const words = characters.slice(1).map((second, index) => {
    const first = characters[index]!;
    const word = toWord(fold(first + second), offset, first.length + second.length);
    offset += first.length;
    return word;
  });
  return { words, wholes: [], broader: characters.map(fold) };
}

export type LabelKind = 'board' | 'tag' | 'author';

/** A filter's value as a term, so that it reaches an engine as a number like any other. */
export function labelTerm(kind: LabelKind, value: string): string {
  return `${kind}:${fold(value).replace(/[\s\-_@]+/g, '')}`;
}
