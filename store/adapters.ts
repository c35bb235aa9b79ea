import type { AdapterState } from '#core/api/learning';
import type { Store } from './store';

export interface Adapter {
  id: number;
  forumId: number | null;
  baseVersion: string;
  version: string;
  state: AdapterState;
  /** JSON: the old and new figures on verdicts kept out of the training. */
  report: string;
  createdAt: number;
}

const ADAPTERS = `SELECT id, forum_id AS forumId, base_version AS baseVersion, version, state, report,
  created_at AS createdAt FROM adapters`;

/** The forum's own adapter, else the one for all forums. An adapter fits only the model that it was trained on. */
export function liveAdapter(store: Store, baseVersion: string, forumId: number | null): Adapter | undefined {
  return store.get(
    `${ADAPTERS} WHERE state = 'live' AND base_version = ? AND (forum_id = ? OR forum_id IS NULL)
     ORDER BY forum_id IS NULL, id DESC LIMIT 1`,
    baseVersion,
    forumId,
  );
}

export function adapterBytes(store: Store, id: number): Uint8Array {
  return store.value<Buffer>('SELECT bytes FROM adapters WHERE id = ?', id) ?? new Uint8Array();
}

export function listAdapters(store: Store): Adapter[] {
  return store.all(`${ADAPTERS} ORDER BY id DESC`);
}

export function addAdapter(
  store: Store,
  adapter: Omit<Adapter, 'id' | 'createdAt'>,
  bytes: Uint8Array,
): number {
  return store.insert(
    `INSERT INTO adapters (forum_id, base_version, version, state, report, created_at, bytes)
     VALUES (@forumId, @baseVersion, @version, @state, @report, @createdAt, @bytes)`,
    { ...adapter, createdAt: Date.now(), bytes },
  );
}

export function setAdapterState(store: Store, id: number, state: AdapterState): void {
  store.run('UPDATE adapters SET state = ? WHERE id = ?', state, id);
}
