/** Counts of work done, and the samples behind the admin's charts. */
export const health = `
CREATE TABLE work_done (fetched INTEGER NOT NULL, labelled INTEGER NOT NULL, indexed INTEGER NOT NULL) STRICT;
INSERT INTO work_done VALUES (0, 0, 0);

-- Triggers count in the work's own transaction, whichever process does it. Replacing a ticket fires none.
CREATE TRIGGER count_fetched AFTER UPDATE OF pages ON crawls WHEN new.pages > old.pages
BEGIN UPDATE work_done SET fetched = fetched + new.pages - old.pages; END;
CREATE TRIGGER count_labelled AFTER DELETE ON label_queue WHEN EXISTS (SELECT 1 FROM threads WHERE id = old.thread_id)
BEGIN UPDATE work_done SET labelled = labelled + 1; END;
CREATE TRIGGER count_indexed AFTER DELETE ON index_queue
BEGIN UPDATE work_done SET indexed = indexed + 1; END;

CREATE TABLE health_samples (
  span TEXT NOT NULL,
  at INTEGER NOT NULL,
  to_fetch INTEGER NOT NULL,
  to_label INTEGER NOT NULL,
  to_index INTEGER NOT NULL,
  fetched INTEGER NOT NULL,
  labelled INTEGER NOT NULL,
  indexed INTEGER NOT NULL,
  threads INTEGER NOT NULL,
  answers INTEGER NOT NULL,
  workers INTEGER NOT NULL,
  problems INTEGER NOT NULL,
  PRIMARY KEY (span, at)
) STRICT, WITHOUT ROWID;
`;
