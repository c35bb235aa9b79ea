import { forumChangesSchema, type ForumChanges } from '#core/api/forums';
import type { Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import { threadsOfForum } from '#store/frontierSets';
import type { ServiceContext } from '../context';
import { applyPlan, loadGuide, saveRanking, type NewPlan } from './applyPlan';
import { requireCrawl, requireForum } from './find';
import { checked, credentialOf, withChanges } from './input';
import type { Prober } from './probe';

export async function changeForum(
  { store, pipeline }: ServiceContext,
  prober: Prober,
  viewer: Viewer,
  forumId: number,
  given: ForumChanges,
): Promise<void> {
  const changes = checked(forumChangesSchema, given);
  const names = Object.entries(changes).flatMap(([name, value]) => (value === undefined ? [] : name));
  const changesCrawl = names.some((name) => name !== 'weight' && name !== 'openBoards');
  const planNow = (): NewPlan => {
    const { settings, credential } = requireCrawl(store, requireForum(store, forumId));
    return {
      settings: withChanges(settings, changes),
      credential: credentialOf(changes.credential, credential),
      mustCrawl: false,
    };
  };

  let probed: NewPlan['probed'];
  if (changes.engine !== undefined) {
    const { settings, starts } = requireCrawl(store, requireForum(store, forumId));
    const start = starts.findLast(({ kind }) => kind === 'forum') ?? starts.at(-1);
    if (start && changes.engine !== settings.engine) {
      const probe = await prober({ ...planNow(), url: new URL(start.url) });
      probed = {
        probe: { ...probe, start: { ...probe.start, given: start.given } },
        Guide: await loadGuide(),
      };
    }
  }
  store.transaction(() => {
    const { name } = requireForum(store, forumId);
    if (changesCrawl) applyPlan(store, forumId, { ...planNow(), probed });
    saveRanking(store, forumId, changes);
    if (names.length > 0)
      recordAction(store, viewer, {
        action: 'forum.update',
        summary: `changed ${name}: ${names.join(', ')}`,
      });
  });
  pipeline.wake();
  if (changes.openBoards ?? changes.leftOutBoards)
    await pipeline.settle(
      threadsOfForum(store, forumId)
        .slice(-1000)
        .map(({ id }) => id),
    );
}
