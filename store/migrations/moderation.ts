/** Readers' reports, what moderators have put off, and the audit log. */
export const moderation = `
CREATE TABLE reports (
  post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
  -- A hash that only keeps one person from counting twice.
  reporter TEXT NOT NULL,
  -- The action that dealt with it, so that undoing that action opens it again.
  closed_by INTEGER,
  PRIMARY KEY (post_id, reporter)
) STRICT, WITHOUT ROWID;
CREATE INDEX open_reports ON reports (post_id) WHERE closed_by IS NULL;

CREATE TABLE skips (
  post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
  moderator TEXT NOT NULL,
  skipped_at INTEGER NOT NULL,
  PRIMARY KEY (post_id, moderator)
) STRICT, WITHOUT ROWID;

-- It holds no forum text, so a takedown has nothing to remove here.
CREATE TABLE audit_log (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  actor_id TEXT NOT NULL,
  actor_name TEXT NOT NULL,
  action TEXT NOT NULL,
  summary TEXT NOT NULL,
  thread_id INTEGER,
  post_id INTEGER,
  -- JSON: what undoing it needs.
  undo TEXT,
  is_undone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX audit_by_post ON audit_log (post_id) WHERE post_id IS NOT NULL;

CREATE INDEX predictions_by_doubt ON predictions (abs(answer - 0.5));
CREATE INDEX marked_posts ON posts (id) WHERE accepted;
`;
