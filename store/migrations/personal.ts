/** What visitors have voted for and chosen. Deleting a row of `people` erases all that is kept about that person. */
export const personal = `
CREATE TABLE people (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- 'account:' and the account's id, or 'visitor:' and a hash of the browser's token.
  key TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE votes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
  voted_at INTEGER NOT NULL,
  UNIQUE (person_id, post_id)
) STRICT;
CREATE INDEX votes_by_post ON votes (post_id);

CREATE TABLE forum_stances (
  person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
  stance TEXT NOT NULL,
  PRIMARY KEY (person_id, forum_id)
) STRICT, WITHOUT ROWID;
`;
