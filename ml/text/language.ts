import stopword from 'stopword';
import { FUNCTION_WORDS } from './functionWords';

const {
  afr,
  cat,
  ces,
  dan,
  deu,
  est,
  fin,
  fra,
  hrv,
  hun,
  ind,
  ita,
  lav,
  lit,
  nld,
  nob,
  pol,
  porBr,
  ron,
  slk,
  slv,
  spa,
  swa,
  swe,
  tgl,
  tur,
  vie,
} = stopword;

/** The commonest words of each language that is written in Latin letters. Single letters are also variables. */
const OTHER_LANGUAGES = [
  afr,
  cat,
  ces,
  dan,
  deu,
  est,
  fin,
  fra,
  hrv,
  hun,
  ind,
  ita,
  lav,
  lit,
  nld,
  nob,
  pol,
  porBr,
  ron,
  slk,
  slv,
  spa,
  swa,
  swe,
  tgl,
  tur,
  vie,
].map((words) => new Set(words.filter((word) => word.length > 1 || FUNCTION_WORDS.has(word))));

const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/gu;
/** About as many letters of another script carry what one function word does in English. */
const LETTERS_A_FUNCTION_WORD = 8;
/** No other language comes near this share of English function words. */
const SURELY_ENGLISH = 0.3;
const LEAST_EVIDENCE = 3;

/** Text that is in no language, such as a bare log, counts as English. */
export function isEnglish(tokens: readonly string[]): boolean {
  const english = tokens.filter((token) => FUNCTION_WORDS.has(token)).length;
  if (english >= SURELY_ENGLISH * tokens.length) return true;
  const otherLetters = tokens.join('').match(OTHER_SCRIPT)?.length ?? 0;
  if (otherLetters > Math.max(LEAST_EVIDENCE, english * LETTERS_A_FUNCTION_WORD)) return false;
  return !OTHER_LANGUAGES.some((words) => {
    const found = tokens.filter((token) => words.has(token));
    return found.length > english && new Set(found).size >= LEAST_EVIDENCE;
  });
}
