import type { SearchResult, ThreadSummary } from '#core/api/search';
import type { StoredPost, StoredThread } from '#store/readThread';
import { answersOf } from './indexing/document';
import type { VisibleDocument } from './scope';
import { bestPassage, highlights, opening, type TermWeights } from './text/passage';

const QUESTION_CHARACTERS = 200;
const NO_TERMS: TermWeights = new Map();

export function toSummary(thread: StoredThread, text: string, weights: TermWeights): ThreadSummary {
  const [question] = thread.posts;
  const snippet = bestPassage(text, weights);
  return {
    threadId: String(thread.id),
    url: thread.url,
    title: thread.title,
    titleHighlights: highlights(thread.title, weights),
    forum: thread.forum,
    category: thread.category,
    isSample: thread.isSample,
    question: opening(question?.text ?? '', QUESTION_CHARACTERS),
    askedAt: question?.createdAt,
    replyCount: Math.max(0, thread.posts.length - 1),
    snippet,
    snippetHighlights: highlights(snippet, weights),
  };
}

/** A thread with one of its answers, and the passage of it that fits these terms. */
export function toResult(thread: StoredThread, answer: StoredPost, weights = NO_TERMS): SearchResult {
  const { answerProbability, solutionProbability, badge, isOutdated } = answer.judgment;
  return {
    ...toSummary(thread, answer.text, weights),
    postId: answer.id,
    position: thread.posts.indexOf(answer),
    answerUrl: answer.url ?? thread.url,
    author: answer.author,
    answeredAt: answer.createdAt,
    answerProbability,
    solutionProbability,
    badge,
    isOutdated,
    answerCount: answersOf(thread).length,
    duplicates: [],
  };
}

export function toLink({
  threadId,
  titleText,
  forumName,
}: VisibleDocument): SearchResult['duplicates'][number] {
  return { threadId: String(threadId), title: titleText, forum: forumName };
}
