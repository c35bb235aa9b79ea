import type { Viewer } from '#core/viewer';
import { readThread, withoutHiddenPosts, type StoredThread } from '#store/readThread';
import type { Store } from '#store/store';
import { audiencesOf, threadIsVisibleTo } from '#store/visibility';
import type { CandidateIndex } from './engines/candidateIndex';
import { distinctTerms, isSearchable, toDocument, withIds, type Document } from './indexing/document';
import { readDocuments } from './indexing/documentTable';
import { lookUpTerms, readTotals, type KnownTerm, type Totals } from './indexing/statistics';

export interface VisibleDocument extends Document {
  titleText: string;
  board: string | null;
  forumName: string;
  forumWeight: number;
}

export interface ForumSummary {
  id: number;
  name: string;
  isSample: boolean;
}

/** The index and the record as one viewer may search them. The record has the last word, since an index can lag. */
export class Scope {
  readonly seesPrivate: boolean;
  readonly totals: Totals;

  constructor(
    readonly store: Store,
    readonly viewer: Viewer,
    readonly index: CandidateIndex,
  ) {
    this.seesPrivate = audiencesOf(store, viewer).includes('admins');
    this.totals = readTotals(store);
  }

  terms(terms: Iterable<string>): Map<string, KnownTerm> {
    return lookUpTerms(this.store, terms, this.seesPrivate);
  }

  /** Hidden threads and posts are no results, even for the moderators who may open them. */
  thread(id: number): StoredThread | undefined {
    const thread = readThread(this.store, this.viewer, id, { textOnly: true });
    return isSearchable(thread) ? withoutHiddenPosts(thread) : undefined;
  }

  /** A thread that has changed since it was indexed is analysed afresh, so what left it matches nothing. */
  documents(threadIds: readonly number[]): VisibleDocument[] {
    const rows = this.store.all<{
      id: number;
      title: string;
      board: string | null;
      name: string;
      weight: number;
      isStale: number;
    }>(
      `SELECT threads.id, title, category AS board, name, weight,
         EXISTS (SELECT 1 FROM index_queue WHERE thread_id = threads.id AND NOT is_background) AS isStale
       FROM json_each(?) CROSS JOIN threads ON threads.id = value JOIN forums ON forums.id = forum_id
       WHERE NOT is_hidden AND ${threadIsVisibleTo(this.store, this.viewer)}`,
      JSON.stringify(threadIds),
    );
    const rowsById = new Map(rows.map((row) => [row.id, row]));
    const indexed = readDocuments(
      this.store,
      rows.filter(({ isStale }) => !isStale).map(({ id }) => id),
    );
    const changed = rows.flatMap(({ id, isStale }) => (isStale ? (this.#analyse(id) ?? []) : []));
    return [...indexed, ...changed].map((document) => {
      const { title, board, name, weight } = rowsById.get(document.threadId)!;
      return Object.assign(document, { titleText: title, board, forumName: name, forumWeight: weight });
    });
  }

  /** The forums in which the viewer can find something. */
  forums(): ForumSummary[] {
    return this.store
      .all<{ id: number; name: string; isSample: number }>(
        `SELECT id, name, is_sample AS isSample FROM forums WHERE EXISTS (
           SELECT 1 FROM search_documents WHERE forum_id = forums.id AND is_private <= ?
         ) ORDER BY name`,
        Number(this.seesPrivate),
      )
      .map((forum) => ({ ...forum, isSample: Boolean(forum.isSample) }));
  }

  #analyse(threadId: number): Document | undefined {
    const thread = this.thread(threadId);
    if (!thread) return undefined;
    const document = toDocument(thread);
    const known = this.terms(distinctTerms(document));
    return withIds(document, (term) => known.get(term)?.id ?? 0);
  }
}
