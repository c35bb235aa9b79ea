import { createHmac } from 'node:crypto';
import type { PostReference } from '#core/api/moderation';
import type { Viewer } from '#core/viewer';
import { readMeta } from '#store/meta';
import { addReport } from '#store/verdicts';
import type { ServiceContext } from './context';
import { lookUpReply } from './lookUp';
import { createRateLimit } from './rateLimit';

export interface FeedbackService {
  /** "This is mislabelled". It only moves the reply up the review queue. */
  report(viewer: Viewer, reply: PostReference): Promise<void>;
}

export function createFeedbackService({ store }: ServiceContext): FeedbackService {
  const limit = createRateLimit({ what: 'reports', most: 20, perSeconds: 600 });
  return {
    async report(viewer, reply) {
      await limit(viewer);
      const { post } = lookUpReply(store, viewer, reply);
      // The hash differs for each post, so a person's reports cannot be linked to each other.
      const reporter = createHmac('sha256', readMeta<string>(store, 'installation') ?? '')
        .update(`${post.rowId}:${viewer.account?.id ?? viewer.visitorToken ?? ''}`)
        .digest('hex');
      addReport(store, post.rowId, reporter.slice(0, 16));
    },
  };
}
