import { orderReplies } from '#core/judgment';
import { dot } from '#ml/wordVectors/index';
import type { StoredPost, StoredThread } from '#store/readThread';
import { answersOf, problemOf, termsOf } from '../indexing/document';
import type { Query } from '../query/parseQuery';
import type { ResolvedQuery } from '../query/resolveQuery';
import { meaningOf } from '../text/meaning';
import { labelTerm, wordsOf } from '../text/tokens';
import { weighted } from './rank';

export interface ReplySignals {
  answer: number;
  solution: number;
  /** A person has marked it as the fix, and it is the one that the thread's page pins. */
  accepted: number;
  /** The share of the query's weight that it holds. */
  coverage: number;
  /** Of the weight that the whole thread holds, the share that is in this reply and not in the question. */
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
const MEANINGFUL_CHARACTERS = 1000;

export interface MeasuredReply {
  post: StoredPost;
  signals: ReplySignals;
}

/** The answer to show for this query. A non-answer is never among the choices. */
export function bestReply(
  thread: StoredThread,
  query: Query,
  resolved: ResolvedQuery,
): StoredPost | undefined {
  const answers = choices(thread, query);
  if (answers.length < 2) return answers[0];
  return measureReplies(thread, answers, resolved)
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
  thread: StoredThread,
  answers: readonly StoredPost[],
  { terms, meaning }: ResolvedQuery,
): MeasuredReply[] {
  const weights = new Map(terms.map(({ term, weight }) => [term, weight]));
  const held = (texts: string[]): Set<string> => new Set(termsOf(texts).filter((term) => weights.has(term)));
  const weightOf = (some: Iterable<string>): number =>
    [...some].reduce((sum, term) => sum + weights.get(term)!, 0);
  const asked = held([thread.title, ...problemOf(thread).map(({ text }) => text)]);
  const total = weightOf(weights.keys()) || 1;
  const { pinned } = orderReplies(answers);
  return answers.map((post) => {
    const own = held([post.text]);
    const { answerProbability, solutionProbability, badge } = post.judgment;
    const signals: ReplySignals = {
      answer: answerProbability,
      solution: solutionProbability,
      accepted: Number(post === pinned && badge === 'accepted'),
      coverage: weightOf(own) / total,
      supplies: (weightOf([...own].filter((term) => !asked.has(term))) / total) ** 2,
      meaning: dot(meaning, meaningOf(wordsOf(post.text.slice(0, MEANINGFUL_CHARACTERS)))),
      length: Math.log1p(Math.min(post.text.length, FULL_LENGTH) / 50) / Math.log1p(FULL_LENGTH / 50),
    };
    return { post, signals };
  });
}
