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
const CACHED_CHUNKS = 100_000;

/** Scripts that put no spaces between words. They are indexed as overlapping pairs of characters. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = String.raw`[[\p{L}\p{N}]--${UNSPACED}]`;
const RUN = String.raw`${LETTER}[${LETTER}\p{Mn}\p{Mc}]*`;
const SIGN = String.raw`(?:\+\+|(?<=(?<![a-zA-Z0-9])[a-zA-Z])#(?![a-zA-Z]))?`;
const CHUNK = new RegExp(
  String.raw`(?:(?<![${LETTER}\-])--?)?${RUN}(?:[._'’\-]${RUN})*${SIGN}|${UNSPACED}+`,
  'gv',
);
const WORD = new RegExp(String.raw`[vV]?\d+(?:\.\d+)+|${RUN}(?:['’]${RUN})*${SIGN}`, 'gv');
const IS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v');

const STOP_WORDS = new Set(eng);
/** Letters that Unicode does not decompose. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };

const cache = new Map<string, Chunk>();

/** Calls back with each chunk of a text and where it starts. */
export function scan(text: string, visit: (chunk: Chunk, start: number, source: string) => void): void {
  for (const { 0: source, index } of text.matchAll(CHUNK)) {
    let chunk = cache.get(source);
    if (!chunk) {
      chunk = IS_UNSPACED.test(source) ? readUnspaced(source) : readSpaced(source);
      if (cache.size >= CACHED_CHUNKS) cache.clear();
      if (source.length <= LONGEST_TERM) cache.set(source, chunk);
    }
    visit(chunk, index, source);
  }
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  scan(text, (chunk) => chunk.words.forEach((word) => words.push(word)));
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
  return /^\p{L}{3,24}$/u.test(spelling) && !IS_UNSPACED.test(spelling);
}

export function termOf(spelling: string): string {
  // Shorter words are mostly abbreviations, such as "dns" and "ios", that only look like plurals.
  return /^[a-z]{4,}$/.test(spelling) ? stemmer(spelling) : spelling;
}

function toWord(spelling: string, offset: number, length: number): Word {
  return { term: termOf(spelling), spelling, isStopWord: STOP_WORDS.has(spelling), offset, length };
}

function readSpaced(source: string): Chunk {
  const words = [...source.matchAll(WORD)].map(({ 0: written, index }) => {
    const spelling = fold(written).replace(/^v(?=\d+\.)|['’]s$|['’]/g, '');
    return toWord(spelling.slice(0, LONGEST_TERM), index, written.length);
  });
  const spellings = words.map(({ spelling }) => spelling);
  const joined = spellings.reduce(
    (all, next) => all + (/\d$/.test(all) && /^\d/.test(next) ? '.' : '') + next,
    '',
  );
  const wholes = words.length > 1 ? [termOf(joined)] : [];
  if (source.startsWith('-')) wholes.push(`-${joined}`);
  return {
    words,
    wholes: wholes.filter((term) => term.length <= LONGEST_TERM),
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
