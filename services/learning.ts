import type { AdaptationView, LearningStatus } from '#core/api/learning';
import { UnburyError } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { versionOf } from '#ml/modelFile';
import { addAdapter, listAdapters, liveAdapter, setAdapterState, type Adapter } from '#store/adapters';
import { recordAction } from '#store/audit';
import { listForums, type Forum } from '#store/forums';
import { backlog, queueAllThreads } from '#store/queues';
import { readRecord } from '#store/readThread';
import { visibleForumNames } from '#store/reviewCandidates';
import { threadsWithVerdicts } from '#store/verdicts';
import { asModelInput, baseModel, liveModel } from '#workers/liveModel';
import type { ServiceContext } from './context';

/** The newest threads with verdicts. More would make the button slow, and teach a single layer nothing further. */
const MOST_THREADS = 3000;

export interface LearningService {
  status(viewer: Viewer): Promise<LearningStatus>;
  /** Adapts the model to the verdicts of one forum or of all. If it is better, it goes live and relabels in the background. */
  learn(viewer: Viewer, forumName?: string): Promise<AdaptationView>;
  rollBack(viewer: Viewer, adaptationId: number): Promise<AdaptationView>;
  relabel(viewer: Viewer, forumId?: number): void;
}

export function createLearningService({ store, settings, pipeline }: ServiceContext): LearningService {
  let isLearning = false;

  function forumsOf(viewer: Viewer): Forum[] {
    requireRole(viewer, 'moderator');
    const names = visibleForumNames(store, viewer);
    return listForums(store).filter(({ name }) => names.includes(name));
  }

  async function adaptationsOf(viewer: Viewer): Promise<AdaptationView[]> {
    const forums = forumsOf(viewer);
    const { version } = await baseModel(settings);
    const stateOf = ({ id, forumId, baseVersion, state }: Adapter): AdaptationView['state'] => {
      if (state !== 'live') return state;
      if (baseVersion !== version) return 'outgrown';
      return liveAdapter(store, version, forumId)?.id === id ? 'live' : 'replaced';
    };
    return listAdapters(store).flatMap((adapter) => {
      const forum = forums.find(({ id }) => id === adapter.forumId)?.name;
      if (adapter.forumId !== null && forum === undefined) return [];
      const report = JSON.parse(adapter.report) as Pick<AdaptationView, 'verdicts' | 'before' | 'after'>;
      return {
        id: adapter.id,
        forum,
        createdAt: new Date(adapter.createdAt).toISOString(),
        state: stateOf(adapter),
        ...report,
      };
    });
  }

  async function adaptationOf(viewer: Viewer, adaptationId: number): Promise<AdaptationView> {
    const adaptation = (await adaptationsOf(viewer)).find(({ id }) => id === adaptationId);
    if (!adaptation) throw new UnburyError('not-found', 'There is no such adapted model; reload the page.');
    return adaptation;
  }

  function relabel(forumId?: number): void {
    queueAllThreads(store, 'label_queue', forumId);
    pipeline.wake();
  }

  async function learn(viewer: Viewer, forum?: Forum): Promise<number> {
    const forumId = forum?.id ?? null;
    const base = await baseModel(settings);
    const { model, blobs } = liveModel(store, base, forumId);
    const threads = threadsWithVerdicts(store, viewer, forumId)
      .slice(-MOST_THREADS)
      .flatMap(({ threadId }) => readRecord(store, threadId, { textOnly: true }) ?? [])
      .map((thread) => {
        const input = asModelInput(thread);
        return {
          ...input,
          posts: input.posts.map((post, index) => ({ ...post, verdict: thread.posts[index]?.verdict })),
        };
      });
    const { adapter, isBetter, ...report } = await pipeline.local.run('adapt', { model, threads }, blobs);
    const bytes = Buffer.from(adapter, 'base64');
    return store.transaction(() => {
      const outcome = isBetter ? 'and it went live' : 'but it was no better';
      recordAction(store, viewer, {
        action: 'learn',
        summary: `taught the model ${report.verdicts} verdicts, ${outcome}`,
      });
      if (isBetter) relabel(forum?.id);
      const state = isBetter ? 'live' : 'not-better';
      return addAdapter(
        store,
        {
          forumId,
          baseVersion: base.version,
          version: versionOf(bytes),
          state,
          report: JSON.stringify(report),
        },
        bytes,
      );
    });
  }

  return {
    async status(viewer) {
      const forums = forumsOf(viewer);
      const judged = threadsWithVerdicts(store, viewer, null);
      const verdictsIn = (id: number): number =>
        judged.reduce((sum, { forumId, verdicts }) => sum + (forumId === id ? verdicts : 0), 0);
      return {
        model: (await baseModel(settings)).version,
        forums: forums.map(({ id, name }) => ({ name, verdicts: verdictsIn(id) })),
        adaptations: await adaptationsOf(viewer),
        labelling: backlog(store).labelling,
      };
    },

    async learn(viewer, forumName) {
      const forum = forumsOf(viewer).find(({ name }) => name === forumName);
      if (forumName !== undefined && !forum)
        throw new UnburyError(
          'not-found',
          `There is no forum named ${forumName}; check the name, or leave it out for all forums.`,
        );
      if (isLearning)
        throw new UnburyError('conflict', 'The model is learning already; wait until that has finished.');
      isLearning = true;
      return adaptationOf(viewer, await learn(viewer, forum).finally(() => (isLearning = false)));
    },

    async rollBack(viewer, id) {
      const { state, forum } = await adaptationOf(viewer, id);
      if (state !== 'live')
        throw new UnburyError('conflict', 'That adapted model is not the live one; reload the page.');
      store.transaction(() => {
        setAdapterState(store, id, 'rolled-back');
        recordAction(store, viewer, { action: 'learn', summary: `rolled back adapted model ${id}` });
        relabel(listForums(store).find(({ name }) => name === forum)?.id);
      });
      return adaptationOf(viewer, id);
    },

    relabel(viewer, forumId) {
      requireRole(viewer, 'admin');
      recordAction(store, viewer, {
        action: 'relabel',
        summary: `started relabelling ${forumId === undefined ? 'all forums' : `forum ${forumId}`}`,
      });
      relabel(forumId);
    },
  };
}
