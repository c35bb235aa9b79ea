import { reviewRequestSchema } from '#core/api/moderation';
import type { Viewer } from '#core/viewer';
import type { Services } from '#services/index';

export const ADMIN = {
  name: 'Ada',
  email: 'ada@example.org',
  role: 'admin',
  password: 'a password for tests',
} as const;

/** What people stored, as they would see it. Predictions are left out, since a later model makes its own. */
export async function contentsOf(services: Services, admin: Viewer) {
  const { items } = services.moderation.review(admin, reviewRequestSchema.parse({}));
  const { adaptations } = await services.learning.status(admin);
  const contents = {
    threads: [...services.transfer.exportThreads(admin)].map((thread) => ({
      ...thread,
      posts: thread.posts.map(({ prediction, ...post }) => post),
    })),
    forums: services.forums.list(admin).map(({ name, state, threads, weight, crawl }) => ({
      name,
      state,
      threads,
      weight,
      settings: crawl?.settings,
    })),
    site: services.site.settings(),
    votes: services.votes.votesIn(admin, '1'),
    reported: items
      .filter(({ reason }) => reason === 'reported')
      .map(({ threadId, postId }) => ({ threadId, postId })),
    audit: services.moderation.auditLog(admin).actions,
    adaptations: adaptations.map(({ state, ...adaptation }) => adaptation),
  };
  return JSON.parse(JSON.stringify(contents));
}
