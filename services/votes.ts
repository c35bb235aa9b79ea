import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import { ensurePerson, findPerson } from '#store/people';
import { readThread } from '#store/readThread';
import { addVote, removeVote, votedPostIds } from '#store/votes';
import type { ServiceContext } from './context';

export interface Vote {
  threadId: string;
  postId: string;
  /** False takes the vote back. */
  helped: boolean;
}

export interface VotesService {
  vote(viewer: Viewer, vote: Vote): Promise<void>;
  /** The ids of the thread's posts that this viewer said helped. */
  votesIn(viewer: Viewer, threadId: string): string[];
}

/** "This helped". Votes shape the For you tab and never the plain order. */
export function createVotesService({ store }: ServiceContext): VotesService {
  return {
    async vote(viewer, { threadId, postId, helped }) {
      await Promise.resolve();
      store.transaction(() => {
        const thread = readThread(store, viewer, Number(threadId), { textOnly: true });
        const reply = thread?.posts.slice(1).find(({ id }) => id === postId);
        if (!reply) throw new UnburyError('not-found', 'That reply is no longer here; reload the page.');
        if (helped) return addVote(store, ensurePerson(store, viewer), reply.rowId);
        const personId = findPerson(store, viewer);
        if (personId !== undefined) removeVote(store, personId, reply.rowId);
      });
    },

    votesIn(viewer, threadId) {
      const personId = findPerson(store, viewer);
      return personId === undefined ? [] : votedPostIds(store, personId, Number(threadId));
    },
  };
}
