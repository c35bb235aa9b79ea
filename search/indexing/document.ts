import type { StoredPost, StoredThread } from '#store/readThread';
import { meaningOf } from '../text/meaning';
import { isPlainWord, labelTerm, scan, wordsOf, type Word } from '../text/tokens';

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
export const GAP = '';
export const MEANING_SCALE = 127;
const MEANINGFUL_CHARACTERS = 3000;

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

/** `spellings` collects the plain words that it meets. */
export function toDocument(thread: StoredThread, spellings?: Set<Word>): Document<string[]> {
  const answers = answersOf(thread);
  const problem = problemOf(thread);
  const current = answers.map(({ judgment }) => judgment).filter(({ isOutdated }) => !isOutdated);
  const termsOfPosts = (posts: StoredPost[]): string[] =>
    termsOf(
      posts.map(({ text }) => text),
      spellings,
    );
  const asked = Date.parse(thread.posts[0]?.createdAt ?? '');
  return {
    threadId: thread.id,
    forumId: thread.forumId,
    isPrivate: thread.audience !== 'everyone',
    isSolved: current.some(({ badge }) => badge !== undefined),
    answerCount: answers.length,
    askedAt: Number.isNaN(asked) ? null : asked,
    answerProbability: current.reduce((best, { answerProbability }) => Math.max(best, answerProbability), 0),
    solutionProbability: current.reduce(
      (best, { solutionProbability }) => Math.max(best, solutionProbability),
      0,
    ),
    isOutdated: answers.length > 0 && current.length === 0,
    meaning: meaningOfThread(thread.title, answers.length > 0 ? answers : problem),
    title: termsOf([thread.title], spellings),
    problem: termsOfPosts(problem),
    answers: termsOfPosts(answers),
    labels: [
      ...(thread.category ? [labelTerm('board', thread.category)] : []),
      ...(thread.tags ?? []).map((tag) => labelTerm('tag', tag)),
      ...[...problem, ...answers].flatMap(({ author }) => (author ? labelTerm('author', author) : [])),
    ],
  };
}

function meaningOfThread(title: string, posts: readonly StoredPost[]): Int8Array {
  const text = [title, ...posts.map((post) => post.text)].join('\n').slice(0, MEANINGFUL_CHARACTERS);
  return new Int8Array(meaningOf(wordsOf(text)).map((value) => Math.round(value * MEANING_SCALE)));
}

/** The words of some texts in order, then the terms that stand for whole chunks. */
export function termsOf(texts: readonly string[], spellings?: Set<Word>): string[] {
  const terms: string[] = [];
  const extras: string[] = [];
  for (const text of texts) {
    if (terms.length > 0) terms.push(GAP);
    scan(text, ({ words, wholes, broader }) => {
      for (const word of words) {
        terms.push(word.term);
        spellings?.add(word);
      }
      for (const term of wholes) extras.push(GAP, term);
      for (const term of broader) extras.push(GAP, term);
    });
  }
  return terms.concat(extras);
}

export function plainSpellings(words: Iterable<Word>): Map<string, string> {
  const terms = new Map<string, string>();
  for (const { spelling, term, isStopWord } of words)
    if (!isStopWord && !terms.has(spelling) && isPlainWord(spelling)) terms.set(spelling, term);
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
