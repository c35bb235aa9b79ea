import type { Feed, ForumStance, Interview, PersonalData, PersonalSearch } from '#core/api/forYou';
import type { SearchRequest } from '#core/api/search';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import type { Person } from '#search/forYou/personalScope';
import { SearchPool } from '#search/searchPool';
import {
  describeStances,
  ensurePerson,
  erasePerson,
  findPerson,
  setStance,
  visibleForumId,
} from '#store/people';
import { describeVotes } from '#store/votes';
import type { ServiceContext } from './context';
import { createRateLimit } from './rateLimit';

const POOL_SIZE = { threads: 2, callsPerThread: 2 };

/** Each method reads or changes the viewer's own history, and there is no way to name another's. */
export interface ForYouService {
  search(viewer: Viewer, request: SearchRequest): Promise<PersonalSearch>;
  feed(viewer: Viewer): Promise<Feed>;
  /** The next quick question, which is none of the skipped threads. */
  interview(viewer: Viewer, skippedThreadIds: number[]): Promise<Interview>;
  setStance(viewer: Viewer, forum: ForumStance): Promise<void>;
  data(viewer: Viewer): PersonalData;
  erase(viewer: Viewer): void;
  close(): Promise<void>;
}

export function createForYouService({ settings, store }: ServiceContext): ForYouService {
  // Threads of its own, so that fitting a person's vector never keeps a plain search waiting.
  const pool = new SearchPool({ settings, readonly: true }, POOL_SIZE);
  const limit = createRateLimit({ what: 'changes to forums', most: 300, perSeconds: 600 });
  const personOf = (viewer: Viewer): Person => ({ role: viewer.role, id: findPerson(store, viewer) });

  return {
    search: (viewer, request) => pool.call('personalSearch', personOf(viewer), request),
    feed: (viewer) => pool.call('feed', personOf(viewer)),
    interview: (viewer, skipped) => pool.call('interview', personOf(viewer), skipped),
    async setStance(viewer, { name, stance }) {
      await limit(viewer);
      store.transaction(() => {
        const forumId = visibleForumId(store, viewer, name);
        if (forumId === undefined)
          throw new UnburyError('not-found', 'There is no such forum here; reload the page.');
        setStance(store, ensurePerson(store, viewer), forumId, stance);
      });
    },
    data(viewer) {
      const personId = findPerson(store, viewer) ?? 0;
      return { votes: describeVotes(store, viewer, personId), forums: describeStances(store, personId) };
    },
    erase: (viewer) => erasePerson(store, viewer),
    close: () => pool.close(),
  };
}
