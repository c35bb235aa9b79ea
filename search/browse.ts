import type { Overview } from '#core/api/search';
import type { ThreadView } from '#core/api/thread';
import { orderReplies } from '#core/judgment';
import { findMatches } from './findMatches';
import { answersOf } from './indexing/document';
import { parseQuery } from './query/parseQuery';
import { resolveQuery } from './query/resolveQuery';
import { toLink, toResult } from './results';
import type { Scope } from './scope';

const RECENT_THREADS = 6;
const RELATED_THREADS = 5;
const RELATED_CANDIDATES = 60;
const QUESTION_CHARACTERS = 1000;
/** The share of the question's weight that a related thread holds. */
const LEAST_COVERAGE = 0.12;

/** The forums with their counts, and the newest answered threads. */
export function overview(scope: Scope): Overview {
  const seesPrivate = Number(scope.seesPrivate);
  const forums = scope.forums().map(({ id, name, isSample }) => ({
    ...{ name, isSample, threads: 0, answers: 0 },
    ...scope.store.get<{ threads: number; answers: number }>(
      'SELECT count(*) AS threads, total(answer_count) AS answers FROM search_documents WHERE forum_id = ? AND is_private <= ?',
      id,
      seesPrivate,
    ),
  }));
  const newest = scope.store.column<number>(
    `SELECT thread_id FROM search_documents WHERE answer_count > 0 AND is_private <= ?
     ORDER BY asked_at DESC, thread_id DESC LIMIT ?`,
    seesPrivate,
    RECENT_THREADS,
  );
  const recent = newest.flatMap((id) => {
    const thread = scope.thread(id);
    const { pinned, answers } = orderReplies(thread ? answersOf(thread) : []);
    const answer = pinned ?? answers[0];
    return thread && answer ? toResult(thread, answer) : [];
  });
  return { forums, recent };
}

/** The answered threads that this thread's question finds. */
export async function related(scope: Scope, threadId: number): Promise<ThreadView['related']> {
  const thread = scope.thread(threadId);
  if (!thread) return [];
  const question = `${thread.title}\n${thread.posts[0]?.text.slice(0, QUESTION_CHARACTERS) || thread.title}`;
  const query = { ...parseQuery(question), phrases: [], exclusions: [], labels: [] };
  const filter = { seesPrivate: scope.seesPrivate };
  const { matches } = await findMatches(scope, resolveQuery(scope, query), filter, {
    limit: RELATED_CANDIDATES,
  });
  return matches
    .filter(({ document }) => document.threadId !== threadId && document.answerCount > 0)
    .filter(({ signals }) => signals.coverage >= LEAST_COVERAGE)
    .slice(0, RELATED_THREADS)
    .map(({ document }) => ({ ...toLink(document), answerCount: document.answerCount }));
}
