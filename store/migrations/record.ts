/** Forums, threads and posts, with the queues of work that follows from them. Our own times are Unix milliseconds. */
export const record = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO meta VALUES ('installation', json_quote(lower(hex(randomblob(16)))));

CREATE TABLE forums (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  is_sample INTEGER NOT NULL DEFAULT 0,
  weight REAL NOT NULL DEFAULT 1
) STRICT;

-- Boards whose private threads an admin has opened to everyone.
CREATE TABLE open_boards (
  forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
  board TEXT NOT NULL,
  PRIMARY KEY (forum_id, board)
) STRICT, WITHOUT ROWID;

-- Ids are never used again, since addresses and indexes hold them.
CREATE TABLE threads (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
  key TEXT NOT NULL,
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  category TEXT,
  tags TEXT,
  content_hash TEXT,
  is_english INTEGER NOT NULL DEFAULT 1,
  is_private INTEGER NOT NULL DEFAULT 0,
  is_hidden INTEGER NOT NULL DEFAULT 0,
  is_gone INTEGER NOT NULL DEFAULT 0,
  is_taken_down INTEGER NOT NULL DEFAULT 0,
  answer_count INTEGER NOT NULL DEFAULT 0,
  UNIQUE (forum_id, key)
) STRICT;
CREATE INDEX threads_by_url ON threads (url);

CREATE TABLE posts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
  key TEXT NOT NULL,
  position INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at TEXT,
  url TEXT,
  reply_to TEXT,
  accepted INTEGER NOT NULL DEFAULT 0,
  label TEXT,
  kind TEXT,
  is_gone INTEGER NOT NULL DEFAULT 0,
  is_taken_down INTEGER NOT NULL DEFAULT 0,
  text TEXT NOT NULL,
  quotes TEXT,
  html TEXT,
  UNIQUE (thread_id, key)
) STRICT;
CREATE INDEX posts_by_author ON posts (author);

CREATE TABLE predictions (
  post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
  answer REAL NOT NULL,
  solution REAL NOT NULL,
  kind TEXT NOT NULL,
  is_answer INTEGER NOT NULL,
  model TEXT NOT NULL
) STRICT;

CREATE TABLE verdicts (
  post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
  verdict TEXT NOT NULL,
  -- The post's text has changed since. The verdict stays in force.
  is_stale INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX stale_verdicts ON verdicts (post_id) WHERE is_stale;

CREATE TABLE blocked_authors (
  forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
  author TEXT NOT NULL,
  -- Otherwise only hidden, which can be undone.
  is_taken_down INTEGER NOT NULL,
  PRIMARY KEY (forum_id, author)
) STRICT, WITHOUT ROWID;

-- What was learned from verdicts, for one forum or, with none named, for all.
CREATE TABLE adapters (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  forum_id INTEGER REFERENCES forums ON DELETE CASCADE,
  base_version TEXT NOT NULL,
  version TEXT NOT NULL,
  state TEXT NOT NULL,
  report TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  bytes BLOB NOT NULL
) STRICT;

-- Queueing a thread again gives it a new ticket, so a result for an older ticket is dropped.
CREATE TABLE label_queue (
  ticket INTEGER PRIMARY KEY AUTOINCREMENT,
  thread_id INTEGER NOT NULL UNIQUE REFERENCES threads ON DELETE CASCADE,
  is_background INTEGER NOT NULL,
  failure TEXT,
  retry_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX label_queue_order ON label_queue (retry_at, is_background, ticket);

-- No foreign key: a deleted thread waits here to leave the index.
CREATE TABLE index_queue (
  ticket INTEGER PRIMARY KEY AUTOINCREMENT,
  thread_id INTEGER NOT NULL UNIQUE,
  is_background INTEGER NOT NULL
) STRICT;
CREATE INDEX index_queue_order ON index_queue (is_background, ticket);
`;
