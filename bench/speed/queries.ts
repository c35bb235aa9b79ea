import { MAX_QUERY_CHARACTERS } from '#core/api/search';
import { readThreads } from '#core/threadFile';
import { readJudged, SETS, type Judged } from '../search/judgedSets';
import { sharedData } from '../sharedData';

/** A title as it is typed, and a title with its body as it is pasted. */
export type Query = Pick<Judged, 'query' | 'question'>;

export async function judgedQueries(): Promise<Judged[]> {
  return (await Promise.all(SETS.map(readJudged))).flat();
}

/**
 * Half are judged queries. The other half are questions from the same kind of forum as the seeded threads, though not
 * among them, whose words are common in the folder and so cost the most. None comes twice before 500 have come.
 */
export async function timedQueries(count: number): Promise<Query[]> {
  const judged = await judgedQueries();
  const own: Query[] = [];
  for await (const { title, posts } of readThreads(sharedData('answers', 'helpforums.train.jsonl.gz')))
    own.push({ query: title, question: `${title}\n${posts[0]!.text}`.slice(0, MAX_QUERY_CHARACTERS) });
  // A prime stride, so that any stretch of the list draws on all sets and forums.
  const pick = (from: Query[], turn: number): Query => from[(turn * 97) % from.length]!;
  return Array.from({ length: count }, (_, at) => pick(at % 2 === 0 ? judged : own, Math.floor(at / 2)));
}
