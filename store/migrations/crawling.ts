/** Each forum's crawl, the addresses that it knows, and the pace of each host. */
export const crawling = `
CREATE TABLE hosts (
  host TEXT PRIMARY KEY,
  -- No request before this time. Whoever is fetching keeps it ahead of the clock.
  free_at INTEGER NOT NULL DEFAULT 0,
  -- A person is waiting for a turn, so the scheduler stands back.
  wanted_until INTEGER NOT NULL DEFAULT 0,
  -- The least delay since the host answered 429. It shrinks again.
  slowed_ms INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE crawls (
  forum_id INTEGER PRIMARY KEY REFERENCES forums ON DELETE CASCADE,
  host TEXT NOT NULL,
  state TEXT NOT NULL,
  failure TEXT,
  -- When the crawl began, ended, and is next due.
  started_at INTEGER NOT NULL DEFAULT 0,
  ended_at INTEGER,
  next_at INTEGER,
  refresh_at INTEGER NOT NULL DEFAULT 0,
  sweep_at INTEGER NOT NULL DEFAULT 0,
  pages INTEGER NOT NULL DEFAULT 0,
  visits INTEGER NOT NULL DEFAULT 0,
  successes INTEGER NOT NULL DEFAULT 0,
  trouble INTEGER NOT NULL DEFAULT 0,
  held_threads INTEGER NOT NULL DEFAULT 0,
  rate_since INTEGER NOT NULL DEFAULT 0,
  rate_pages INTEGER NOT NULL DEFAULT 0,
  robots_at INTEGER NOT NULL DEFAULT 0,
  robots_delay_ms INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Apart from the counters, which every job rewrites.
CREATE TABLE crawl_plans (
  forum_id INTEGER PRIMARY KEY REFERENCES crawls ON DELETE CASCADE,
  settings TEXT NOT NULL,
  starts TEXT NOT NULL,
  credential TEXT,
  profile TEXT NOT NULL,
  robots TEXT NOT NULL DEFAULT ''
) STRICT;

-- One row for each thread, listing and sitemap, and for the page at which a walk through a listing stands.
CREATE TABLE frontier (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  forum_id INTEGER NOT NULL REFERENCES crawls ON DELETE CASCADE,
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  url TEXT NOT NULL,
  request TEXT NOT NULL,
  role TEXT,
  board TEXT,
  state TEXT NOT NULL DEFAULT 'due',
  -- Mostly the time of the last post, so that recent threads come first.
  priority INTEGER NOT NULL,
  -- A result counts only for the version that its job was given.
  version INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  retry_at INTEGER NOT NULL DEFAULT 0,
  -- It changed while it was due, perhaps after its job had read it.
  is_outdated INTEGER NOT NULL DEFAULT 0,
  outcome TEXT,
  detail TEXT,
  visited_at INTEGER,
  thread_id INTEGER,
  opening TEXT,
  -- What each listing last showed of it.
  fingerprints TEXT NOT NULL DEFAULT '{}',
  validators TEXT,
  cursor TEXT,
  UNIQUE (forum_id, kind, key)
) STRICT;
CREATE INDEX frontier_due ON frontier (forum_id, priority DESC) WHERE state = 'due';
CREATE INDEX frontier_outcomes ON frontier (forum_id, outcome) WHERE outcome IS NOT NULL AND role IS NOT 'optional';
CREATE INDEX frontier_sweep ON frontier (forum_id, visited_at) WHERE thread_id IS NOT NULL;
CREATE INDEX frontier_openings ON frontier (forum_id, opening) WHERE opening IS NOT NULL;

-- What earlier jobs read of a thread that is not yet whole.
CREATE TABLE partial_pages (
  id INTEGER PRIMARY KEY,
  frontier_id INTEGER NOT NULL REFERENCES frontier ON DELETE CASCADE,
  page TEXT NOT NULL
) STRICT;
CREATE INDEX partial_pages_by_thread ON partial_pages (frontier_id);

CREATE TABLE kept_pages (
  forum_id INTEGER NOT NULL REFERENCES crawls ON DELETE CASCADE,
  owner TEXT NOT NULL,
  page TEXT NOT NULL
) STRICT;
CREATE INDEX kept_pages_by_owner ON kept_pages (forum_id, owner);
`;
