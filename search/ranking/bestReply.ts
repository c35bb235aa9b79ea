import { orderReplies } from '#core/judgment';
import { dotProduct } from '#ml/vectors';
import type { StoredPost, StoredThread } from '#store/readThread';
import { analyse, answersOf, type Document } from '../indexing/document';
import type { Query } from '../query/parseQuery';
import type { ResolvedQuery } from '../query/resolveQuery';
import { meaningOf } from '../text/meaning';
import { labelTerm } from '../text/tokens';
import { weighted } from './rank';

export interface ReplySignals {
  answer: number;
  solution: number;
  /** A person has marked it as the fix, and it is the one that the thread's page pins. */
  accepted: number;
  /** The share of the query's weight that it holds. */
  coverage: number;
  /** The share of the query's weight that is in this reply and not in the question, squared: only a large one counts. */
  supplies: number;
  meaning: number;
  length: number;
}

/**
 * From `npm run bench:ranking`, but for the last two, which its graded replies cannot teach: none of them is marked
 * as accepted. A person's mark wins, unless another reply alone holds what was asked for.
 */
export const REPLY_WEIGHTS: ReplySignals = {
  answer: 1,
  solution: 0.5,
  coverage: 0.45,
  meaning: 0.4,
  length: 0.15,
  accepted: 1,
  supplies: 2,
};

const FULL_LENGTH = 600;
const MEANINGFUL_WORDS = 150;

export interface MeasuredReply {
  post: StoredPost;
  signals: ReplySignals;
}

/** The answer to show for this query. A non-answer is never among the choices. */
export function bestReply(
  thread: StoredThread,
  document: Document,
  query: Query,
  resolved: ResolvedQuery,
): StoredPost | undefined {
  const answers = choices(thread, query);
  if (answers.length < 2) return answers[0];
  return measureReplies(document, answers, resolved)
    .map(({ post, signals }) => ({ post, score: weighted(signals, REPLY_WEIGHTS) }))
    .reduce((best, next) => (next.score > best.score ? next : best)).post;
}

/** The answers by the author asked for, and those that are not outdated, as far as there are any. */
function choices(thread: StoredThread, { labels }: Query): StoredPost[] {
  const preferences = [
    ({ author }: StoredPost) => labels.length > 0 && labels.includes(labelTerm('author', author)),
    ({ judgment }: StoredPost) => !judgment.isOutdated,
  ];
  return preferences.reduce(
    (answers, isPreferred) => (answers.some(isPreferred) ? answers.filter(isPreferred) : answers),
    answersOf(thread),
  );
}

export function measureReplies(
  { title, problem }: Document,
  answers: readonly StoredPost[],
  { terms, meaning }: ResolvedQuery,
): MeasuredReply[] {
  const weights = new Map(terms.map(({ term, weight }) => [term, weight]));
  const weightOf = (some: Iterable<string>): number =>
    [...some].reduce((sum, term) => sum + weights.get(term)!, 0);
  const asked = new Set(
    terms.filter(({ id }) => title.includes(id) || problem.includes(id)).map(({ term }) => term),
  );
  const total = weightOf(weights.keys()) || 1;
  const { pinned } = orderReplies(answers);
  return answers.map((post) => {
    const analysed = analyse([post.text]);
    const own = new Set(analysed.terms.filter((term) => weights.has(term)));
    const { answerProbability, solutionProbability, badge } = post.judgment;
    const signals: ReplySignals = {
      answer: answerProbability,
      solution: solutionProbability,
      accepted: Number(post === pinned && badge === 'accepted'),
      coverage: weightOf(own) / total,
      supplies: (weightOf([...own].filter((term) => !asked.has(term))) / total) ** 2,
      meaning: dotProduct(meaning, meaningOf(analysed.words.slice(0, MEANINGFUL_WORDS))),
      length: Math.log1p(Math.min(post.text.length, FULL_LENGTH) / 50) / Math.log1p(FULL_LENGTH / 50),
    };
    return { post, signals };
  });
}
