import { distance } from 'fastest-levenshtein';
import { wordVectors } from '#ml/wordVectors/index';
import type { Scope } from '../scope';
import { isPlainWord, scan, termOf } from '../text/tokens';
import { parseQuery, type Query } from './parseQuery';
import { isAttested, wordsAmong, wordsStartingWith, type KnownWord } from './vocabulary';

const SHORTEST_WORD = 4;
/** From this length a word may be two slips away from the one that was meant. */
const LONG_WORD = 7;
const MOST_CORRECTIONS = 4;
const GUESSES_TO_CHECK = 4;
const DISTANT_WORDS = 2000;
/** Forums hold misspellings too. One is taken for a misspelling if a near word is this many times as common. */
const COMMONER_BY = { stray: 8, other: 30 };
const STRAY_THREADS = 2;
/** GloVe's rarer words include common misspellings. */
const SURE_ENGLISH_RANK = 30_000;
const ALPHABET = [...'abcdefghijklmnopqrstuvwxyz'];

export interface Correction {
  /** The query as it was probably meant. */
  text: string;
  /** What to search for: the words as they were typed, and the corrections of those that no thread holds. */
  query: Query;
}

/** Corrects plain words only, so never a code, a version or a quoted phrase. */
export async function correctSpelling(
  scope: Scope,
  input: string,
  query: Query,
): Promise<Correction | undefined> {
  if (query.isPasted) return undefined;
  const quoted = new Set(query.phrases.flat());
  const known = scope.terms(query.emphasis.keys());
  const suspects = new Set<string>();
  scan(input, ({ words: [word, ...others], wholes }) => {
    if (!word || others.length + wholes.length > 0 || !query.emphasis.has(word.term) || quoted.has(word.term))
      return;
    const isEnglish = (wordVectors().rankOf(word.spelling) ?? Infinity) < SURE_ENGLISH_RANK;
    if (word.spelling.length >= SHORTEST_WORD && isPlainWord(word.spelling) && !isEnglish)
      suspects.add(word.spelling);
  });

  const corrections = new Map<string, string>();
  for (const spelling of [...suspects].slice(0, MOST_CORRECTIONS)) {
    const meant = await guess(scope, spelling, known.get(termOf(spelling))?.threads ?? 0);
    if (meant) corrections.set(spelling, meant);
  }
  if (corrections.size === 0) return undefined;

  const unknown = [...corrections].filter(([spelling]) => !known.has(termOf(spelling)));
  const corrected = parseQuery(replaceWords(input, new Map(unknown)));
  const notices = unknown.map(
    ([spelling, meant]) => `No thread says “${spelling}”, so “${meant}” was searched for.`,
  );
  return {
    text: replaceWords(input, corrections),
    query: { ...corrected, notices: [...corrected.notices, ...notices] },
  };
}

async function guess(scope: Scope, spelling: string, threads: number): Promise<string | undefined> {
  const least = threads * (threads <= STRAY_THREADS ? COMMONER_BY.stray : COMMONER_BY.other);
  if (least > scope.totals.documents) return undefined;
  const near = wordsAmong(scope, oneSlipFrom(spelling)).sort((a, b) => b.threads - a.threads);
  for (const guesses of [() => near, () => (threads === 0 ? twoSlipsFrom(scope, spelling) : [])]) {
    const likely = guesses().filter((word) => word.threads >= least && word.word !== spelling);
    for (const word of likely.slice(0, GUESSES_TO_CHECK)) if (await isAttested(scope, word)) return word.word;
  }
  return undefined;
}

/** A letter left out, added, changed, or swapped with the next. */
function oneSlipFrom(spelling: string): string[] {
  const letters = [...new Set([...ALPHABET, ...spelling])];
  return Array.from({ length: spelling.length + 1 }, (_, at) => {
    const [head, tail] = [spelling.slice(0, at), spelling.slice(at)];
    return [
      head + tail.slice(1),
      head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2),
      ...letters.flatMap((letter) => [head + letter + tail, head + letter + tail.slice(1)]),
    ];
  }).flat();
}

function twoSlipsFrom(scope: Scope, spelling: string): KnownWord[] {
  if (spelling.length < LONG_WORD) return [];
  return wordsStartingWith(scope, spelling.slice(0, 2), DISTANT_WORDS, [
    spelling.length - 2,
    spelling.length + 2,
  ]).filter(({ word }) => distance(word, spelling) <= 2);
}

function replaceWords(text: string, replacements: ReadonlyMap<string, string>): string {
  let result = '';
  let copied = 0;
  scan(text, ({ words }, start, source) => {
    const replacement = words.length === 1 ? replacements.get(words[0]!.spelling) : undefined;
    if (replacement === undefined) return;
    result += text.slice(copied, start) + replacement;
    copied = start + source.length;
  });
  return result + text.slice(copied);
}
