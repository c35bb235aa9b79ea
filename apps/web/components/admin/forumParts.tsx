import type { ReactNode } from 'react';
import type { CrawlAction, ForumStatus } from '#core/api/forums';
import { formatDuration } from '#core/durations';
import { counted } from '#core/counted';
import { formatNumber } from '../../text/format';
import { Action } from '../Action';
import { Notice, OutwardLink, Tabs } from '../parts';
import { AdminShell } from './AdminShell';
import { engineLabel } from './crawlChoices';
import { Figures, When } from './parts';

interface OfForum {
  forum: ForumStatus;
}

const STATES: Record<ForumStatus['state'], [label: string, tone: string]> = {
  crawling: ['Crawling', 'accent is-working'],
  paused: ['Paused', 'warning'],
  done: ['Up to date', 'good'],
  failed: ['Failed', 'danger'],
  cancelled: ['Cancelled', ''],
  imported: ['Imported', ''],
};

const ACTIONS: Record<CrawlAction, string> = {
  pause: 'Pause',
  resume: 'Resume',
  cancel: 'Cancel',
  retry: 'Retry failures',
  recrawl: 'Recrawl now',
  sweep: 'Check old threads',
};

/** Counting this many threads takes the server some 15 ms, which searches have to wait for. */
const THREADS_COUNTED_A_SECOND = 25_000;

/** How often a page refreshes: quickly while there is something to watch. */
export function refreshSeconds(forums: readonly ForumStatus[]): number {
  const threads = forums.reduce((sum, forum) => sum + forum.threads, 0);
  return Math.max(
    forums.some(({ state }) => state === 'crawling') ? 1 : 5,
    threads / THREADS_COUNTED_A_SECOND,
  );
}

export function StateBadge({ forum: { state, isSample } }: OfForum): ReactNode {
  const [label, tone] = STATES[state];
  return (
    <>
      <span className={`badge ${tone}`}>{label}</span>
      {isSample && <span className="badge">Sample</span>}
    </>
  );
}

export function CrawlActions({
  forum,
  look,
  only,
}: OfForum & { look?: string; only?: CrawlAction[] }): ReactNode {
  if (forum.actions.length === 0) return null;
  return (
    <div className="row">
      {forum.actions
        .filter((action) => only?.includes(action) ?? true)
        .map((action) => (
          <Action
            key={action}
            action="/api/v1/crawls"
            fields={{ forumId: forum.id, action }}
            look={look}
            subject={only && forum.name}
          >
            {ACTIONS[action]}
          </Action>
        ))}
    </div>
  );
}

export function CrawlProgress({ forum }: OfForum): ReactNode {
  const { name, state, done, total, threads, answers, pages, pagesPerMinute, secondsLeft, crawl } = forum;
  const isUnderWay = state === 'crawling' || state === 'paused';
  const time = (at?: string): ReactNode => (at ? <When time={at} /> : '–');
  const figures = {
    Threads: formatNumber(threads),
    Answers: formatNumber(answers),
    ...(crawl && { Pages: formatNumber(pages) }),
    ...(isUnderWay && {
      Rate: state === 'crawling' ? `${formatNumber(Math.round(pagesPerMinute))} a minute` : '–',
      'Time left': secondsLeft === undefined ? '–' : formatDuration(secondsLeft),
    }),
    ...(crawl && !isUnderWay && { Ended: time(crawl.endedAt), 'Next crawl': time(crawl.nextCrawlAt) }),
  };
  return (
    <>
      {isUnderWay && (
        <progress
          className={state}
          value={done}
          max={Math.max(total, 1)}
          aria-label={`The crawl of ${name}`}
        />
      )}
      <Figures figures={figures} />
    </>
  );
}

export function LanguageNotice({ forum: { threads, foreignThreads } }: OfForum): ReactNode {
  if (foreignThreads === 0) return null;
  return (
    <Notice tone={foreignThreads * 10 > threads ? 'warning' : undefined}>
      {counted(foreignThreads, 'thread is', 'threads are')} not in English, out of {formatNumber(threads)}.
      The model reads only English, so in other languages it goes by who replied and when, and keeps a reply
      when in doubt. Search finds those threads too, with more noise.
    </Notice>
  );
}

/** The frame of one forum's pages. */
export function ForumShell({
  forum,
  tab,
  children,
}: OfForum & { tab: 'Progress' | 'Settings'; children: ReactNode }): ReactNode {
  const { id, name, crawl } = forum;
  const tabs = Object.entries({
    Progress: `/admin/forums/${id}`,
    Settings: `/admin/forums/${id}/settings`,
  }).map(([label, href]) => ({ label, href, isCurrent: label === tab }));
  const about = (
    <>
      <StateBadge forum={forum} />
      {crawl && <span>{engineLabel(crawl.engine)}</span>}
      {crawl?.credentialHeader && <span>With a login</span>}
      {crawl?.starts[0] && <OutwardLink href={crawl.starts[0].url}>{name}</OutwardLink>}
    </>
  );
  return (
    <AdminShell
      section="Forums"
      heading={crawl?.title ?? name}
      about={about}
      actions={<Tabs label="This forum" tabs={tabs} isSwitch />}
    >
      {children}
    </AdminShell>
  );
}
