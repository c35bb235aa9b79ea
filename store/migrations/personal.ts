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
  -- The answer to a quick question, which shows a taste and no interest in the subject.
  is_quick INTEGER NOT NULL,
  UNIQUE (person_id, post_id)
) STRICT;
CREATE INDEX votes_by_post ON votes (post_id);

CREATE TABLE forum_stances (
  person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
  stance TEXT NOT NULL,
  PRIMARY KEY (person_id, forum_id)
) STRICT, WITHOUT ROWID;

-- What the frozen text encoder makes of a post. Any row can be made again.
CREATE TABLE text_vectors (
  post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
  vector BLOB NOT NULL
) STRICT;
CREATE TRIGGER forget_text_vector AFTER UPDATE OF text ON posts WHEN old.text <> new.text BEGIN
  DELETE FROM text_vectors WHERE post_id = old.id;
END;

-- The live model, once one has been trained.
CREATE TABLE preference_models (id INTEGER PRIMARY KEY AUTOINCREMENT, weights BLOB NOT NULL) STRICT;
`;
