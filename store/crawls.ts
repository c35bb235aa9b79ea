import type { CrawlSettings } from '#core/api/forums';
import type { CrawlState, Credential, KeptPage, Profile, Start } from '#core/crawl';
import { assignments, selection } from './columns';
import type { Store } from './store';

/** How a forum is to be crawled. */
export interface Plan {
  settings: CrawlSettings;
  starts: Start[];
  credential?: Credential;
  profile: Profile;
}

/** How far its crawl has come. */
export interface Progress {
  forumId: number;
  host: string;
  state: CrawlState;
  failure: string | null;
  startedAt: number;
  endedAt: number | null;
  nextAt: number | null;
  /** When a long crawl next looks for new activity. */
  refreshAt: number;
  sweepAt: number;
  pages: number;
  visits: number;
  successes: number;
  trouble: number;
  heldThreads: number;
  rateSince: number;
  ratePages: number;
  robotsAt: number;
  robotsDelayMs: number;
}

export type Crawl = Plan & Progress & { robots: string };

const PROGRESS = selection([
  'forumId',
  'host',
  'state',
  'failure',
  'startedAt',
  'endedAt',
  'nextAt',
  'refreshAt',
  'sweepAt',
  'pages',
  'visits',
  'successes',
  'trouble',
  'heldThreads',
  'rateSince',
  'ratePages',
  'robotsAt',
  'robotsDelayMs',
]);

type CrawlRow = Progress &
  Record<'settings' | 'starts' | 'profile' | 'robots', string> & { credential: string | null };

export function findCrawl(store: Store, forumId: number): Crawl | undefined {
  const row = store.get<CrawlRow>(
    `SELECT ${PROGRESS}, settings, starts, credential, profile, robots FROM crawls JOIN crawl_plans USING (forum_id) WHERE forum_id = ?`,
    forumId,
  );
  return (
    row && {
      ...row,
      settings: JSON.parse(row.settings) as CrawlSettings,
      starts: JSON.parse(row.starts) as Start[],
      credential: row.credential === null ? undefined : (JSON.parse(row.credential) as Credential),
      profile: JSON.parse(row.profile) as Profile,
    }
  );
}

/** With and without `www`. The forum in the deepest folder comes first. */
export function crawlsOnHost(store: Store, host: string): Crawl[] {
  const bare = host.replace(/^www\./, '');
  return store
    .column<number>('SELECT forum_id FROM crawls WHERE host IN (?, ?)', bare, `www.${bare}`)
    .flatMap((forumId) => findCrawl(store, forumId) ?? [])
    .sort((a, b) => b.profile.root.length - a.profile.root.length);
}

export function savePlan(
  store: Store,
  forumId: number,
  { settings, starts, credential, profile }: Plan,
): void {
  store.run(
    `INSERT INTO crawls (forum_id, host, state) VALUES (?, ?, 'done')
     ON CONFLICT DO UPDATE SET host = excluded.host`,
    forumId,
    new URL(profile.root).host,
  );
  store.run(
    `INSERT INTO crawl_plans (forum_id, settings, starts, credential, profile) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET settings = excluded.settings, starts = excluded.starts,
       credential = excluded.credential, profile = excluded.profile`,
    forumId,
    JSON.stringify(settings),
    JSON.stringify(starts),
    credential ? JSON.stringify(credential) : null,
    JSON.stringify(profile),
  );
}

export function updateCrawl(store: Store, forumId: number, changes: Partial<Progress>): void {
  store.run(`UPDATE crawls SET ${assignments(changes)} WHERE forum_id = @forumId`, { ...changes, forumId });
}

export function saveRobots(store: Store, forumId: number, robots: { text: string; delayMs: number }): void {
  store.run('UPDATE crawl_plans SET robots = ? WHERE forum_id = ?', robots.text, forumId);
  updateCrawl(store, forumId, { robotsAt: Date.now(), robotsDelayMs: Math.ceil(robots.delayMs) });
}

/** The crawls that are under way or due to begin, with the time at which each one's host is free. */
export function wakefulCrawls(store: Store, now: number): { forumId: number; freeAt: number }[] {
  return store.all(
    `SELECT forum_id AS forumId, coalesce(max(free_at, wanted_until), 0) AS freeAt
     FROM crawls LEFT JOIN hosts USING (host)
     WHERE state = 'crawling' OR (state IN ('done', 'failed') AND next_at <= @now) OR (state = 'done' AND sweep_at <= @now)`,
    { now },
  );
}

export function keepPages(
  store: Store,
  forumId: number,
  pages: readonly (KeptPage & { owner: string })[],
): void {
  dropKeptPages(store, forumId);
  for (const { owner, ...page } of pages)
    store.run('INSERT INTO kept_pages VALUES (?, ?, ?)', forumId, owner, JSON.stringify(page));
}

export function keptPages(store: Store, forumId: number, owners: readonly string[]): KeptPage[] {
  return store
    .column<string>(
      'SELECT page FROM kept_pages WHERE forum_id = ? AND owner IN (SELECT value FROM json_each(?))',
      forumId,
      JSON.stringify(owners),
    )
    .map((page) => JSON.parse(page) as KeptPage);
}

/** Without owners, all of the forum's. */
export function dropKeptPages(store: Store, forumId: number, owners?: readonly string[]): void {
  store.run(
    'DELETE FROM kept_pages WHERE forum_id = @forumId AND (@owners IS NULL OR owner IN (SELECT value FROM json_each(@owners)))',
    { forumId, owners: owners ? JSON.stringify(owners) : null },
  );
}
