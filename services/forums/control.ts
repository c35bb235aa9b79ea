import type { CrawlAction } from '#core/api/forums';
import type { CrawlState } from '#core/crawl';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import { dropKeptPages, updateCrawl, type Crawl } from '#store/crawls';
import { parkEntries, reviveFailures, reviveParked } from '#store/frontierSets';
import type { Store } from '#store/store';
import { continueRound, refreshListings, startRound, startSweep } from '#workers/crawl/rounds';
import { requireCrawl, requireForum } from './find';

interface Control {
  from: readonly CrawlState[];
  /** The state in which there is nothing to do, as when two admins press the same button. */
  to?: CrawlState;
  did: string;
  apply(store: Store, crawl: Crawl, now: number): void;
}

const CONTROLS: Record<CrawlAction, Control> = {
  pause: {
    from: ['crawling', 'done', 'failed'],
    to: 'paused',
    did: 'paused the crawl of',
    apply: (store, { forumId }) => updateCrawl(store, forumId, { state: 'paused', failure: null }),
  },
  resume: {
    from: ['paused', 'failed', 'cancelled'],
    to: 'crawling',
    did: 'resumed the crawl of',
    apply(store, crawl, now) {
      if (crawl.state === 'failed') return startRound(store, crawl, now);
      reviveParked(store, crawl.forumId);
      continueRound(store, crawl, now);
    },
  },
  cancel: {
    from: ['crawling', 'paused'],
    to: 'cancelled',
    did: 'cancelled the crawl of',
    apply(store, { forumId }, now) {
      parkEntries(store, forumId, { onlyGrowth: false });
      dropKeptPages(store, forumId);
      updateCrawl(store, forumId, { state: 'cancelled', endedAt: now, nextAt: null });
    },
  },
  retry: {
    from: ['crawling', 'done', 'failed'],
    did: 'retried the failures of',
    apply(store, crawl, now) {
      reviveFailures(store, crawl.forumId);
      continueRound(store, crawl, now);
      updateCrawl(store, crawl.forumId, { robotsAt: 0 });
    },
  },
  recrawl: {
    from: ['crawling', 'done', 'failed', 'cancelled'],
    did: 'started a recrawl of',
    apply: (store, crawl, now) =>
      crawl.state === 'crawling' ? refreshListings(store, crawl, now, 0) : startRound(store, crawl, now),
  },
  sweep: {
    from: ['crawling', 'done'],
    did: 'started a sweep of',
    apply: (store, crawl, now) => startSweep(store, crawl, now, 0),
  },
};

/** What is worth offering in a state. */
export function actionsIn(state: CrawlState, hasFailures: boolean): CrawlAction[] {
  const offered: Record<CrawlState, CrawlAction[]> = {
    crawling: ['pause', 'cancel', 'retry'],
    paused: ['resume', 'cancel'],
    done: ['recrawl', 'sweep', 'retry'],
    failed: ['resume', 'retry'],
    cancelled: ['resume', 'recrawl'],
  };
  return offered[state].filter((action) => action !== 'retry' || hasFailures);
}

export function controlCrawl(store: Store, viewer: Viewer, forumId: number, action: CrawlAction): void {
  const control = CONTROLS[action];
  store.transaction(() => {
    const forum = requireForum(store, forumId);
    const crawl = requireCrawl(store, forum);
    if (crawl.state === control.to) return;
    if (!control.from.includes(crawl.state)) {
      const others = actionsIn(crawl.state, false).join(' or ');
      throw new UnburyError(
        'conflict',
        `The crawl of ${forum.name} is ${crawl.state}, so there is nothing to ${action}; choose ${others}.`,
      );
    }
    control.apply(store, crawl, Date.now());
    recordAction(store, viewer, { action: `crawl.${action}`, summary: `${control.did} ${forum.name}` });
  });
}
