import type { Suggestions } from '#core/api/search';
import { filterOfQuery } from './filters';
import { findMatches } from './findMatches';
import { parseQuery } from './query/parseQuery';
import { resolveQuery } from './query/resolveQuery';
import { isAttested, wordsStartingWith } from './query/vocabulary';
import { duplicateFolder } from './ranking/duplicates';
import { toLink } from './results';
import type { Scope } from './scope';
import { fold } from './text/tokens';

const LONGEST_TEXT = 200;
const COMPLETIONS = 4;
const WORDS_TO_CHECK = 12;
const THREADS = 5;
const CANDIDATES = 60;
const LAST_WORD = /(?<=^|\s)\p{L}{2,}$/u;

/** Completions of the word being typed, and the answered threads that the best of them finds. */
export async function suggest(scope: Scope, text: string): Promise<Suggestions> {
  if (text.length > LONGEST_TEXT) return { queries: [], threads: [] };
  const completions = await complete(scope, text);
  const isWholeWord = completions.includes(text);
  const query = parseQuery(isWholeWord ? text : (completions[0] ?? text));
  const queries = completions.filter((completion) => completion !== text).slice(0, COMPLETIONS);
  if (query.emphasis.size === 0) return { queries, threads: [] };

  const filter = filterOfQuery(query, scope.forums(), scope.seesPrivate);
  const { matches } = await findMatches(scope, resolveQuery(scope, query), filter, { limit: CANDIDATES });
  const answered = matches.filter(
    ({ document, signals }) => document.answerCount > 0 && signals.coverage >= 0.5,
  );
  const best = duplicateFolder(answered)(answered).slice(0, THREADS);
  return {
    queries,
    threads: best.flatMap(({ document }) => scope.thread(document.threadId) ?? []).map(toLink),
  };
}

/** One form of each word, and only words that occur beside the rarest of those already typed. */
async function complete(scope: Scope, text: string): Promise<string[]> {
  const typed = LAST_WORD.exec(text);
  if (!typed) return [];
  const head = text.slice(0, typed.index);
  const prefix = fold(typed[0]);
  const [rarest] = resolveQuery(scope, parseQuery(head)).terms;
  const completions = new Map<number, string>();
  for (const word of wordsStartingWith(scope, prefix, WORDS_TO_CHECK)) {
    if (completions.size > COMPLETIONS) break;
    if (completions.has(word.termId) || !(await isAttested(scope, word, rarest ? [rarest.id] : []))) continue;
    completions.set(word.termId, text + word.word.slice(prefix.length));
  }
  return [...completions.values()];
}
