import type { Store } from './store';

export interface Host {
  freeAt: number;
  wantedUntil: number;
  slowedMs: number;
}

export function readHost(store: Store, host: string): Host {
  return (
    store.get<Host>(
      'SELECT free_at AS freeAt, wanted_until AS wantedUntil, slowed_ms AS slowedMs FROM hosts WHERE host = ?',
      host,
    ) ?? { freeAt: 0, wantedUntil: 0, slowedMs: 0 }
  );
}

/** Reads and writes under one lock, since other processes pace the same host. */
export function changeHost(
  store: Store,
  host: string,
  change: (before: Host) => Partial<Host> | undefined,
): boolean {
  return store.transaction(() => {
    const before = readHost(store, host);
    const changes = change(before);
    if (!changes) return false;
    const { freeAt, wantedUntil, slowedMs } = { ...before, ...changes };
    store.run(
      'INSERT OR REPLACE INTO hosts VALUES (?, ?, ?, ?)',
      host,
      ...[freeAt, wantedUntil, slowedMs].map(Math.ceil),
    );
    return true;
  });
}
