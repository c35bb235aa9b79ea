/** The search index, which can all be rebuilt from the record, and the anonymous counts of what searches showed. */
export const search = `
-- A stem, an exact token such as c++, or a label such as tag:wifi, with the number of threads that hold it.
CREATE TABLE search_terms (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  term TEXT NOT NULL UNIQUE,
  public_threads INTEGER NOT NULL,
  private_threads INTEGER NOT NULL
) STRICT;

-- Words as they are spelt, for completion and correction.
CREATE TABLE search_words (
  word TEXT PRIMARY KEY,
  term_id INTEGER NOT NULL REFERENCES search_terms ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX search_words_by_term ON search_words (term_id);

-- No foreign key: the terms of a deleted thread have yet to be counted down.
CREATE TABLE search_documents (
  thread_id INTEGER PRIMARY KEY,
  forum_id INTEGER NOT NULL,
  is_private INTEGER NOT NULL,
  is_solved INTEGER NOT NULL,
  answer_count INTEGER NOT NULL,
  asked_at INTEGER
) STRICT;
CREATE INDEX search_documents_by_forum ON search_documents (forum_id, is_private, answer_count);
CREATE INDEX search_documents_by_date ON search_documents (asked_at);

-- What ranking reads. It stands apart so that filters scan narrow rows.
CREATE TABLE search_contents (
  thread_id INTEGER PRIMARY KEY REFERENCES search_documents ON DELETE CASCADE,
  answer_probability REAL NOT NULL,
  solution_probability REAL NOT NULL,
  is_outdated INTEGER NOT NULL,
  meaning BLOB NOT NULL,
  terms BLOB NOT NULL
) STRICT;

CREATE VIRTUAL TABLE search_postings USING fts5(
  tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);

-- The latest change to each document, its removal included. Meilisearch is fed in this order.
CREATE TABLE search_changes (
  revision INTEGER PRIMARY KEY AUTOINCREMENT,
  thread_id INTEGER NOT NULL UNIQUE
) STRICT;

CREATE TABLE shown_answers (
  post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
  times INTEGER NOT NULL
) STRICT;

CREATE TABLE weak_queries (
  query TEXT PRIMARY KEY,
  times INTEGER NOT NULL,
  results INTEGER NOT NULL,
  last_day TEXT NOT NULL
) STRICT, WITHOUT ROWID;
`;
