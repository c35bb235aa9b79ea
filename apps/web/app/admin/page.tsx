import type { ReactNode } from 'react';
import { z } from 'zod';
import { pageNumberSchema } from '#core/api/accounts';
import { DEFAULT_CRAWL_SETTINGS, type ForumStatus } from '#core/api/forums';
import { counted } from '#core/counted';
import { AddForum } from '../../components/admin/AddForum';
import { AdminShell } from '../../components/admin/AdminShell';
import { CrawlActions, CrawlProgress, refreshSeconds, StateBadge } from '../../components/admin/forumParts';
import { Problems } from '../../components/admin/Problems';
import { Live } from '../../components/Live';
import { Empty, Pager } from '../../components/parts';
import { definePage } from '../../server/page';
import { withQuery } from '../../text/addresses';
import { formatNumber } from '../../text/format';

const FORUMS_PER_PAGE = 25;
/** What needs attention comes first. Pausing a crawl does not move it. */
const URGENCY: Partial<Record<ForumStatus['state'], number>> = { failed: 2, crawling: 1, paused: 1 };

export default definePage({
  role: 'admin',
  input: z.object({ page: pageNumberSchema }),
  async render({ services, viewer, input: { page } }) {
    const forums = services.forums
      .list(viewer)
      .toSorted((a, b) => (URGENCY[b.state] ?? 0) - (URGENCY[a.state] ?? 0));
    const sum = (figure: 'threads' | 'answers'): number =>
      forums.reduce((total, forum) => total + forum[figure], 0);
    const about = `${counted(sum('answers'), 'answer')} in ${counted(sum('threads'), 'thread')} from ${counted(forums.length, 'forum')}`;
    return (
      <AdminShell section="Forums" about={forums.length > 0 && about}>
        <Live everySeconds={refreshSeconds(forums)} />
        <Problems problems={services.health.problems(viewer)} />
        <div className="stack">
          <AddForum engines={await services.forums.engines(viewer)} defaults={DEFAULT_CRAWL_SETTINGS} />
          {forums.slice((page - 1) * FORUMS_PER_PAGE, page * FORUMS_PER_PAGE).map((forum) => (
            <ForumCard key={forum.id} forum={forum} />
          ))}
        </div>
        {forums.length === 0 && (
          <Empty heading="No forum yet">
            <p>
              Paste any address of a forum above. You see what Unbury makes of it before anything is stored.
            </p>
          </Empty>
        )}
        <Pager
          page={page}
          pageCount={Math.ceil(forums.length / FORUMS_PER_PAGE)}
          hrefOf={(to) => withQuery('/admin', { page: to })}
        />
      </AdminShell>
    );
  },
});

function ForumCard({ forum }: { forum: ForumStatus }): ReactNode {
  const { id, name, crawl, outcomes, threads, foreignThreads } = forum;
  const title = crawl?.title ?? name;
  const failures = outcomes.reduce((sum, { isFailure, count }) => sum + (isFailure ? count : 0), 0);
  return (
    <article className="card stack forum">
      <header className="row spread">
        <div>
          <h2>
            <a href={`/admin/forums/${id}`}>
              <bdi>{title}</bdi>
            </a>
          </h2>
          <p className="meta">
            <StateBadge forum={forum} />
            {failures > 0 && <span className="badge warning">{formatNumber(failures)} not read</span>}
            {foreignThreads * 10 > threads && (
              <span className="badge warning">{formatNumber(foreignThreads)} not in English</span>
            )}
            {title !== name && <span>{name}</span>}
          </p>
        </div>
        {!forum.isSample && <CrawlActions forum={forum} only={['pause', 'resume', 'recrawl']} />}
      </header>
      {forum.state === 'failed' && <p className="sentence failed">{forum.sentence}</p>}
      <CrawlProgress forum={forum} />
    </article>
  );
}
