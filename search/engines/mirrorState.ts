import { readMeta, writeMeta } from '#store/meta';
import type { Store } from '#store/store';

const STATE_KEY = 'search.mirror';

/**
 * How far Meilisearch has followed `search_changes`. Its index holds the same as a marker,
 * so one that was wiped, replaced or restored, or a data folder that was, is known by the mismatch.
 */
export interface MirrorState {
  /** Names one filling of the index. */
  epoch: string;
  /** Meilisearch has every change up to this one. */
  revision: number;
  /** It has been sent none beyond this one. */
  sent: number;
}

export type Marker = Pick<MirrorState, 'epoch' | 'revision'>;

export function readMirrorState(store: Store): MirrorState | undefined {
  return readMeta(store, STATE_KEY);
}

export function writeMirrorState(store: Store, state: MirrorState): void {
  store.transaction(() => writeMeta(store, STATE_KEY, state));
}

export interface Change {
  revision: number;
  threadId: number;
}

export function changesAfter(store: Store, revision: number, limit: number): Change[] {
  return store.all(
    'SELECT revision, thread_id AS threadId FROM search_changes WHERE revision > ? ORDER BY revision LIMIT ?',
    revision,
    limit,
  );
}

/** The number of threads whose latest change Meilisearch has yet to take in. */
export function mirrorBacklog(store: Store): number {
  return store.count(
    'SELECT count(*) FROM search_changes WHERE revision > ?',
    readMirrorState(store)?.revision ?? 0,
  );
}
