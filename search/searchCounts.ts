import type { WeakQuery } from '#core/api/search';
import type { Store } from '#store/store';
import type { Searched } from './search';

/** A longer query is pasted text, which may well say who asked. */
const LONGEST_QUERY = 120;
const PERSONAL = /\S@\S|\d{7}/;
const KEPT_QUERIES = 5000;

/** Counts in memory what searches showed and what they missed, never who asked, until `flush` adds it to the record. */
export class SearchCounts {
  readonly #shown = new Map<number, number>();
  readonly #weak = new Map<string, { times: number; results: number }>();

  constructor(private readonly store: Store) {}

  add(text: string, { response, shownPosts }: Searched): void {
    for (const rowId of shownPosts) this.#shown.set(rowId, (this.#shown.get(rowId) ?? 0) + 1);
    const query = text.trim().replace(/\s+/g, ' ').toLowerCase();
    const isMiss = !response.isEmpty && response.page === 1 && (response.isWeak || response.total === 0);
    if (!isMiss || query.length > LONGEST_QUERY || PERSONAL.test(query.replace(/0x\w+/g, ''))) return;
    this.#weak.set(query, { times: (this.#weak.get(query)?.times ?? 0) + 1, results: response.total });
  }

  flush(): void {
    if (this.#shown.size + this.#weak.size === 0) return;
    const { store } = this;
    store.transaction(() => {
      for (const [rowId, times] of this.#shown) {
        store.run(
          `INSERT INTO shown_answers SELECT id, ? FROM posts WHERE id = ?
           ON CONFLICT DO UPDATE SET times = times + excluded.times`,
          ...[times, rowId],
        );
      }
      for (const [query, { times, results }] of this.#weak) {
        store.run(
          `INSERT INTO weak_queries VALUES (?, ?, ?, date())
           ON CONFLICT DO UPDATE SET times = times + excluded.times, results = excluded.results, last_day = excluded.last_day`,
          ...[query, times, results],
        );
      }
      if (this.#weak.size > 0) {
        store.run(
          `DELETE FROM weak_queries WHERE last_day < date('now', '-90 days')
             OR query IN (SELECT query FROM weak_queries ORDER BY times DESC, last_day DESC LIMIT -1 OFFSET ?)`,
          KEPT_QUERIES,
        );
      }
    });
    this.#shown.clear();
    this.#weak.clear();
  }

  /** The commonest first. */
  weakQueries(limit: number): WeakQuery[] {
    this.flush();
    return this.store.all(
      'SELECT query, times, results, last_day AS lastDay FROM weak_queries ORDER BY times DESC, last_day DESC LIMIT ?',
      limit,
    );
  }
}
