import { messageOf } from '#core/errors';
import { closeTicket, type Ticket } from '#store/queues';
import { readRecord } from '#store/readThread';
import type { Store } from '#store/store';
import { deletePostings, writePostings } from '../engines/sqliteIndex';
import type { Word } from '../text/tokens';
import { distinctTerms, isSearchable, plainSpellings, toDocument, withIds, type Document } from './document';
import { deleteDocument, readDocuments, writeDocument } from './documentTable';
import { updateTotals } from './statistics';

export interface Skipped {
  threadId: number;
  cause: string;
}

/**
 * Makes the index agree with the record on these threads, and closes their tickets.
 * The text is analysed first, so that the write lock is held only for the writing.
 * A thread that cannot be read leaves the index and is reported; the others go on.
 */
export function indexThreads(store: Store, tickets: readonly Ticket[]): Skipped[] {
  const skipped: Skipped[] = [];
  const words = new Set<Word>();
  const analysed = tickets.flatMap(({ threadId }) => {
    try {
      const thread = readRecord(store, threadId, { textOnly: true });
      return isSearchable(thread) ? toDocument(thread, words) : [];
    } catch (error) {
      if (error instanceof Error && error.name === 'SqliteError') throw error;
      skipped.push({ threadId, cause: messageOf(error) });
      return [];
    }
  });
  const spellings = plainSpellings(words);

  store.transaction(() => {
    const idOf = termIds(store);
    const before = readDocuments(
      store,
      tickets.map(({ threadId }) => threadId),
    );
    const after = analysed.map((document) => withIds(document, idOf));
    for (const [word, term] of spellings)
      store.run('INSERT OR IGNORE INTO search_words VALUES (?, ?)', word, idOf(term));
    for (const { threadId } of before) deleteDocument(store, threadId);
    for (const document of after) writeDocument(store, document);
    countTerms(store, before, after);
    updateTotals(store, before, after);
    for (const ticket of tickets) {
      store.run('INSERT OR REPLACE INTO search_changes (thread_id) VALUES (?)', ticket.threadId);
      closeTicket(store, 'index_queue', ticket);
    }
    // Last, because FTS5 writes out a segment whenever another statement opens a savepoint.
    deletePostings(store, before);
    writePostings(store, after);
  });
  return skipped;
}

/** Finds a term's id, and gives a new term one. */
function termIds(store: Store): (term: string) => number {
  const ids = new Map<string, number>();
  return (term) => {
    let id = ids.get(term);
    if (id === undefined) {
      id =
        store.value<number>('SELECT id FROM search_terms WHERE term = ?', term) ??
        store.insert('INSERT INTO search_terms VALUES (NULL, ?, 0, 0)', term);
      ids.set(term, id);
    }
    return id;
  };
}

/** Keeps each term's number of threads, and forgets a term with its last thread. */
function countTerms(store: Store, removed: readonly Document[], added: readonly Document[]): void {
  const changes = new Map<number, [publicThreads: number, privateThreads: number]>();
  const count = (document: Document, sign: number): void => {
    for (const id of distinctTerms(document)) {
      let change = changes.get(id);
      if (!change) changes.set(id, (change = [0, 0]));
      change[document.isPrivate ? 1 : 0] += sign;
    }
  };
  for (const document of removed) count(document, -1);
  for (const document of added) count(document, 1);
  for (const [id, [publicThreads, privateThreads]] of changes) {
    if (publicThreads === 0 && privateThreads === 0) continue;
    store.run(
      'UPDATE search_terms SET public_threads = public_threads + ?, private_threads = private_threads + ? WHERE id = ?',
      ...[publicThreads, privateThreads, id],
    );
    if (publicThreads + privateThreads < 0)
      store.run('DELETE FROM search_terms WHERE id = ? AND public_threads + private_threads = 0', id);
  }
}
