import type { Suggestions } from '#core/api/search';
import { filterOfQuery } from './filters';
import { findMatches } from './findMatches';
import { parseQuery } from './query/parseQuery';
import { resolveQuery } from './query/resolveQuery';
import { isAttested, wordsStartingWith, type KnownWord } from './query/vocabulary';
import { duplicateFolder } from './ranking/duplicates';
import type { Match } from './ranking/rank';
import { toLink } from './results';
import type { Scope } from './scope';
import { rarityOf } from './text/meaning';
import { fold, termOf, wordsOf } from './text/tokens';

const LONGEST_TEXT = 200;
const COMPLETIONS = 4;
const WORDS_TO_TRY = 12;
const THREADS = 5;
const CANDIDATES = 80;
/** The share of the finished words' weight that a suggested thread holds. */
const LEAST_COVERAGE = 0.6;
/** Leaves out the few hundred commonest words of English. */
const LEAST_RARITY = 0.25;
const LAST_WORD = /(?<=^|\s)\p{L}+$/u;

/** Completions of the word being typed, and answered threads that hold one of them with the words before it. */
export async function suggest(scope: Scope, text: string): Promise<Suggestions> {
  if (text.length > LONGEST_TEXT) return { queries: [], threads: [] };
  const lastWord = LAST_WORD.exec(text)?.[0] ?? '';
  const head = text.slice(0, text.length - lastWord.length);
  // One letter says too little to go by.
  const prefix = /^[a-z]$/i.test(lastWord) ? '' : fold(lastWord);
  const words = prefix ? await endingsOf(scope, prefix) : [];
  const endings = `${prefix} ${words.map(({ word }) => word).join(' ')}`;
  const query = parseQuery(head + endings);
  if (query.emphasis.size === 0) return { queries: [], threads: [] };

  const forums = scope.forums();
  const filter = filterOfQuery(query, forums, scope.seesPrivate);
  const finished = resolveQuery(scope, parseQuery(head));
  const ends = resolveQuery(scope, parseQuery(endings)).terms;
  const found = await findMatches(scope, resolveQuery(scope, query), filter, { limit: CANDIDATES });
  const allWeight = finished.terms.reduce((sum, { weight }) => sum + weight, finished.unknownWeight);
  const matches = found.matches.filter(({ document: { answerCount, title, problem, answers } }) => {
    const holds = ({ id }: { id: number }): boolean =>
      [title, problem, answers].some((ids) => ids.includes(id));
    const weight = finished.terms.filter(holds).reduce((sum, term) => sum + term.weight, 0);
    return answerCount > 0 && weight >= LEAST_COVERAGE * allWeight && (prefix === '' || ends.some(holds));
  });

  // Only the title is shown, so those that say what was typed come first.
  const typed = wordsOf(text).filter(({ isStopWord }) => !isStopWord);
  const best = matches
    .map((match) => {
      const title = wordsOf(match.document.titleText);
      const said = typed.filter((word) =>
        title.some(({ term, spelling }) => term === word.term || spelling.startsWith(word.spelling)),
      );
      return { match, said: said.length };
    })
    .sort((a, b) => b.said - a.said)
    .map(({ match }) => match);
  const completions = prefix ? await complete(scope, prefix, words, matches, finished.terms[0]?.id) : [];
  return {
    queries: completions.map((word) => text + word.slice(prefix.length)),
    threads: duplicateFolder(best)(best)
      .slice(0, THREADS)
      .map(({ document }) => toLink(document)),
  };
}

/** A word that shares the prefix only beyond its stem may come from a post that the viewer cannot see. */
async function endingsOf(scope: Scope, prefix: string): Promise<KnownWord[]> {
  const words: KnownWord[] = [];
  for (const word of wordsStartingWith(scope, prefix, WORDS_TO_TRY))
    if (termOf(word.word).startsWith(prefix) || (await isAttested(scope, word))) words.push(word);
  return words;
}

/** Words of the matching titles first, since people search for subjects; then others that occur beside the rarest finished word. */
async function complete(
  scope: Scope,
  prefix: string,
  words: readonly KnownWord[],
  matches: readonly Match[],
  rarestId: number | undefined,
): Promise<string[]> {
  const inTitles = new Map<string, { spelling: string; weight: number }>();
  for (const word of matches.flatMap(({ document }) => wordsOf(document.titleText))) {
    if (word.isStopWord || rarityOf(word) < LEAST_RARITY || !word.spelling.startsWith(prefix)) continue;
    const { spelling, weight } = inTitles.get(word.term) ?? { spelling: word.spelling, weight: 0 };
    inTitles.set(word.term, { spelling, weight: weight + rarityOf(word) });
  }
  const completions = new Map(
    [...inTitles].sort(([, a], [, b]) => b.weight - a.weight).map(([term, { spelling }]) => [term, spelling]),
  );
  for (const known of words) {
    const [word] = wordsOf(known.word);
    if (completions.size >= COMPLETIONS) break;
    if (!word || completions.has(word.term) || rarityOf(word) < LEAST_RARITY) continue;
    if (await isAttested(scope, known, rarestId === undefined ? [] : [rarestId]))
      completions.set(word.term, known.word);
  }
  return [...completions.values()].filter((spelling) => spelling !== prefix).slice(0, COMPLETIONS);
}
