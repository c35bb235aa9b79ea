import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Store } from './store';

/** A small fact about the whole installation, kept as JSON. */
export function readMeta<Value>(store: Store, key: string): Value | undefined {
  const json = store.value<string>('SELECT value FROM meta WHERE key = ?', key);
  return json === undefined ? undefined : (JSON.parse(json) as Value);
}

export function writeMeta(store: Store, key: string, value: unknown): void {
  if (value === undefined) store.run('DELETE FROM meta WHERE key = ?', key);
  else store.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
}

/** Names what this installation keeps in Redis and Meilisearch. A copy of the data folder gets a name of its own. */
export function installationId(store: Store): string {
  const identity = `${readMeta<string>(store, 'installation')}:${realpathSync(store.folder)}`;
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}
