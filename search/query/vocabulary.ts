import { SqliteIndex } from '../engines/sqliteIndex';
import { textsOf } from '../indexing/document';
import type { Scope } from '../scope';
import { wordsOf } from '../text/tokens';

export interface KnownWord {
  word: string;
  termId: number;
  /** How many threads hold it or another form of it. */
  threads: number;
}

const THREADS_TO_CHECK = 6;
/** Sorts after every letter. */
const LAST_CHARACTER = '\u{10ffff}';

const WORDS = `SELECT word, term_id AS termId, public_threads + @seesPrivate * private_threads AS threads
  FROM search_words JOIN search_terms ON id = term_id WHERE threads > 0`;

/** The commonest first. Before any of them is shown it must pass `isAttested`. */
export function wordsStartingWith(
  scope: Scope,
  prefix: string,
  limit: number,
  lengths = [0, Infinity],
): KnownWord[] {
  const [shortest, longest] = lengths;
  return scope.store.all(
    `${WORDS} AND word >= @prefix AND word < @end AND length(word) BETWEEN @shortest AND @longest
     ORDER BY threads DESC, length(word) LIMIT @limit`,
    {
      seesPrivate: Number(scope.seesPrivate),
      prefix,
      end: prefix + LAST_CHARACTER,
      shortest,
      longest,
      limit,
    },
  );
}

export function wordsAmong(scope: Scope, spellings: readonly string[]): KnownWord[] {
  return scope.store.all(`${WORDS} AND word IN (SELECT value FROM json_each(@spellings))`, {
    seesPrivate: Number(scope.seesPrivate),
    spellings: JSON.stringify(spellings),
  });
}

/**
 * Whether the viewer can read this very spelling in a thread, beside the `required` terms.
 * The vocabulary does not know where a spelling came from, so without this it could give away a private or removed post.
 */
export async function isAttested(
  scope: Scope,
  { word, termId, threads }: KnownWord,
  required: number[] = [],
): Promise<boolean> {
  const { threadIds } = await new SqliteIndex(scope.store).candidates({
    terms: [{ id: termId, weight: 1, threads }],
    required,
    filter: { seesPrivate: scope.seesPrivate },
    limit: THREADS_TO_CHECK,
  });
  return threadIds.some((id) => {
    const thread = scope.thread(id);
    return thread && textsOf(thread).some((text) => wordsOf(text).some(({ spelling }) => spelling === word));
  });
}
