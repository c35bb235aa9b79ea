import type { StoredPost, StoredThread } from '#store/readThread';
import { meaningOf } from '../text/meaning';
import { isPlainWord, labelTerm, scan, type Word } from '../text/tokens';

/** Raise it when tokens or documents change: every thread is then indexed again. */
export const INDEX_FORMAT = 2;

/** `problem` is the question and the asker's follow-ups. `labels` are the board, the tags and the authors. */
export const FIELDS = ['title', 'problem', 'answers', 'labels'] as const;
export type Field = (typeof FIELDS)[number];

/** What filters go by. */
export interface Facts {
  threadId: number;
  forumId: number;
  isPrivate: boolean;
  isSolved: boolean;
  answerCount: number;
  askedAt: number | null;
}

/** A thread as search sees it. Each field holds its terms in reading order. */
export interface Document<Terms = Uint32Array> extends Facts, Record<Field, Terms> {
  answerProbability: number;
  solutionProbability: number;
  /** Every one of its answers is outdated. */
  isOutdated: boolean;
  /** The word vector of the title and the answers, else of the title and the problem, scaled to bytes. */
  meaning: Int8Array;
}

/** Stands between posts and before each extra term, so that no phrase spans them. Its id is 0. */
const GAP = '';
export const MEANING_SCALE = 127;
const MEANINGFUL_WORDS = 500;

/** Whether a thread belongs in the index at all. */
export function isSearchable(thread: StoredThread | undefined): thread is StoredThread {
  return thread !== undefined && !thread.isHidden && thread.audience !== 'nobody';
}

export function answersOf({ posts }: StoredThread): StoredPost[] {
  return posts.slice(1).filter(({ judgment, isHidden }) => judgment.isAnswer && !isHidden);
}

/** The question, then the asker's replies that are no answers: they often hold the error message. */
export function problemOf({ posts: [question, ...replies] }: StoredThread): StoredPost[] {
  if (!question) return [];
  const followUps = replies.filter(
    ({ author, judgment }) => author !== '' && author === question.author && !judgment.isAnswer,
  );
  return [question, ...followUps].filter(({ isHidden }) => !isHidden);
}

/** All the text by which a thread is found. */
export function textsOf(thread: StoredThread): string[] {
  return [thread.title, ...[...problemOf(thread), ...answersOf(thread)].map(({ text }) => text)];
}

/** `vocabulary` collects the words that it meets. */
export function toDocument(thread: StoredThread, vocabulary?: Set<Word>): Document<string[]> {
  const answerPosts = answersOf(thread);
  const problemPosts = problemOf(thread);
  const title = analyse([thread.title]);
  const problem = analyse(problemPosts.map(({ text }) => text));
  const answers = analyse(answerPosts.map(({ text }) => text));
  if (vocabulary)
    for (const { words } of [title, problem, answers])
      for (const word of words) if (!word.isStopWord) vocabulary.add(word);
  const meaning = meaningOf(
    title.words.concat((answerPosts.length > 0 ? answers : problem).words.slice(0, MEANINGFUL_WORDS)),
  );
  const current = answerPosts.map(({ judgment }) => judgment).filter(({ isOutdated }) => !isOutdated);
  const asked = Date.parse(thread.posts[0]?.createdAt ?? '');
  return {
    threadId: thread.id,
    forumId: thread.forumId,
    isPrivate: thread.audience !== 'everyone',
    isSolved: current.some(({ badge }) => badge !== undefined),
    answerCount: answerPosts.length,
    askedAt: Number.isNaN(asked) ? null : asked,
    answerProbability: current.reduce((best, { answerProbability }) => Math.max(best, answerProbability), 0),
    solutionProbability: current.reduce(
      (best, { solutionProbability }) => Math.max(best, solutionProbability),
      0,
    ),
    isOutdated: answerPosts.length > 0 && current.length === 0,
    meaning: new Int8Array(meaning.map((value) => Math.round(value * MEANING_SCALE))),
    title: title.terms,
    problem: problem.terms,
    answers: answers.terms,
    labels: [
      ...(thread.category ? [labelTerm('board', thread.category)] : []),
      ...(thread.tags ?? []).map((tag) => labelTerm('tag', tag)),
      ...[...problemPosts, ...answerPosts].flatMap(({ author }) =>
        author ? labelTerm('author', author) : [],
      ),
    ],
  };
}

/** `terms` are those of the words in order, then those that stand for whole chunks. */
export function analyse(texts: readonly string[]): { words: Word[]; terms: string[] } {
  const words: Word[] = [];
  const terms: string[] = [];
  const extras: string[] = [];
  for (const text of texts) {
    if (terms.length > 0) terms.push(GAP);
    scan(text, (chunk) => {
      for (const word of chunk.words) {
        words.push(word);
        terms.push(word.term);
      }
      for (const term of chunk.wholes) extras.push(GAP, term);
      for (const term of chunk.broader) extras.push(GAP, term);
    });
  }
  return { words, terms: terms.concat(extras) };
}

export function plainSpellings(words: Iterable<Word>): Map<string, string> {
  const terms = new Map<string, string>();
  for (const { spelling, term } of words)
    if (!terms.has(spelling) && isPlainWord(spelling)) terms.set(spelling, term);
  return terms;
}

/** The document with each term replaced by its id. */
export function withIds(document: Document<string[]>, idOf: (term: string) => number): Document {
  const ids = (terms: string[]): Uint32Array => {
    const numbers = new Uint32Array(terms.length);
    terms.forEach((term, index) => (numbers[index] = term === GAP ? 0 : idOf(term)));
    return numbers;
  };
  const { title, problem, answers, labels } = document;
  return {
    ...document,
    title: ids(title),
    problem: ids(problem),
    answers: ids(answers),
    labels: ids(labels),
  };
}

export function distinctTerms<Term>(document: Document<Iterable<Term>>): Set<Term> {
  const terms = new Set<Term>();
  for (const field of FIELDS) for (const term of document[field]) if (term) terms.add(term);
  return terms;
}
