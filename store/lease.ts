import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '#core/errors';

export interface Lease {
  release(): void;
}

/** The right to schedule a data folder's work. It is a file lock, so the system frees it the moment its process is gone. */
export function tryLease(folder: string): Lease | undefined {
  const lock = new Database(join(folder, 'scheduler.lock'), { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN IMMEDIATE');
    return { release: () => lock.close() };
  } catch (error) {
    lock.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
