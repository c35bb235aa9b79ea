import type { Viewer } from '#core/viewer';
import { ensurePerson, findPerson } from '#store/people';
import { addVote, removeVote, votedPostIds } from '#store/votes';
import type { ServiceContext } from './context';
import { lookUpReply } from './lookUp';
import { createRateLimit } from './rateLimit';

export interface Vote {
  threadId: string;
  postId: string;
  /** False takes the vote back. */
  helped: boolean;
  /** It answers one of For you's quick questions. */
  isQuickAnswer?: boolean;
}

export interface VotesService {
  vote(viewer: Viewer, vote: Vote): Promise<void>;
  /** The ids of the thread's posts that this viewer said helped. */
  votesIn(viewer: Viewer, threadId: string): string[];
}

/** "This helped". Votes shape the For you tab and never the plain order. */
export function createVotesService({ store }: ServiceContext): VotesService {
  const limit = createRateLimit({ what: 'votes', most: 120, perSeconds: 600 });
  return {
    async vote(viewer, { threadId, postId, helped, isQuickAnswer = false }) {
      if (!helped) {
        const personId = findPerson(store, viewer);
        if (personId !== undefined) removeVote(store, personId, Number(threadId), postId);
        return;
      }
      await limit(viewer);
      store.transaction(() => {
        const { post } = lookUpReply(store, viewer, { threadId, postId });
        addVote(store, ensurePerson(store, viewer), post.rowId, isQuickAnswer);
      });
    },

    votesIn(viewer, threadId) {
      const personId = findPerson(store, viewer);
      return personId === undefined ? [] : votedPostIds(store, personId, Number(threadId));
    },
  };
}
