import type { Explanation, ThreadView } from '#core/api/thread';
import { ANSWER_THRESHOLD } from '#core/thread';
import type { Viewer } from '#core/viewer';
import { toThreadView } from '#search/threadView';
import type { StoredPost } from '#store/readThread';
import type { ServiceContext } from './context';
import { lookUpReply, lookUpThread } from './lookUp';
import { explainPost } from './model';
import type { SearchService } from './search';

export interface ThreadsService {
  read(viewer: Viewer, threadId: string): Promise<ThreadView>;
  explain(viewer: Viewer, threadId: string, postId: string): Promise<Explanation>;
}

export function createThreadsService(
  context: ServiceContext,
  search: Pick<SearchService, 'related'>,
): ThreadsService {
  const { store } = context;
  return {
    async read(viewer, threadId) {
      const thread = lookUpThread(store, viewer, threadId);
      const related = search.related(viewer, thread.id);
      return { ...toThreadView(thread, viewer), related: await related };
    },

    async explain(viewer, threadId, postId) {
      const { thread, post } = lookUpReply(store, viewer, { threadId, postId });
      const summary = summaryOf(post);
      if (post.judgment.judge !== 'model') return { summary, reasons: [] };
      return { summary, reasons: await explainPost(context, thread, thread.posts.indexOf(post)) };
    },
  };
}

function summaryOf({ judgment, verdict }: StoredPost): string {
  const { isAnswer, answerProbability, solutionProbability } = judgment;
  const percent = (probability: number): string => `${Math.round(100 * probability)}%`;
  const what = isAnswer ? 'an answer' : 'not an answer';
  switch (judgment.judge) {
    case 'moderator':
      return `A moderator marked this reply as ${verdict === 'solution' ? 'the fix' : verdict === 'outdated' || verdict === 'spam' ? verdict : what}.`;
    case 'label':
      return `This reply was imported with a label that says it is ${what}.`;
    case 'forum':
      return 'This reply is marked as the accepted answer on its forum.';
    case 'nobody':
      return 'The model has not read this reply yet.';
    case 'model':
      return isAnswer && answerProbability < ANSWER_THRESHOLD
        ? `The model gives this reply only a ${percent(answerProbability)} chance of being an answer, but keeps it for its ${percent(solutionProbability)} chance of being the fix.`
        : `The model judges that this reply is ${what}: it puts the chance of an answer at ${percent(answerProbability)}, and of the fix at ${percent(solutionProbability)}.`;
  }
}
