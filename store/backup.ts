import {
  createReadStream,
  createWriteStream,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import Database from 'better-sqlite3';
import { UnburyError } from '#core/errors';
import { migrate } from './migrate';
import { DATABASE_FILE, explainFailure, type Store } from './store';

/** The bytes of the whole record at one moment, as a compact SQLite file. Other processes go on writing meanwhile. */
export async function* snapshot(store: Store): AsyncGenerator<Buffer> {
  yield* createReadStream('', { fd: openCopy(store) }) as AsyncIterable<Buffer>;
}

/** The copy is deleted as soon as it is open, so that a backup which is cut short leaves nothing behind. */
function openCopy(store: Store): number {
  // Not the system's temporary folder, which may be small or open to other users.
  const folder = mkdtempSync(join(store.folder, 'backup-'));
  try {
    const file = join(folder, DATABASE_FILE);
    store.run('VACUUM INTO ?', file);
    return openSync(file, 'r');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Makes a data folder from a snapshot. The record appears only once it is known to be whole. */
export async function restoreSnapshot(bytes: AsyncIterable<Buffer>, dataFolder: string): Promise<void> {
  const target = join(dataFolder, DATABASE_FILE);
  // SQLite would replay the log of a deleted database into the restored one.
  if (existsSync(target) || existsSync(`${target}-wal`)) {
    throw new UnburyError(
      'conflict',
      `${dataFolder} already holds data; restore into an empty folder with --data.`,
    );
  }
  let folder: string | undefined;
  try {
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    folder = mkdtempSync(join(dataFolder, 'restore-'));
    const file = join(folder, DATABASE_FILE);
    await pipeline(bytes, createWriteStream(file, { mode: 0o600, flush: true }));
    await checkSnapshot(file);
    // Unlike a rename, a link fails if a command has made a record there meanwhile.
    linkSync(file, target);
  } catch (error) {
    throw explainFailure(error, dataFolder);
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

async function checkSnapshot(file: string): Promise<void> {
  const db = new Database(file);
  try {
    if (!isWholeRecord(db)) {
      throw new UnburyError(
        'invalid',
        'That is no Unbury backup, or it is damaged or cut short; use a file that `unbury backup` wrote.',
      );
    }
    await migrate(db);
  } finally {
    db.close();
  }
}

function isWholeRecord(db: Database.Database): boolean {
  try {
    const installation = db.prepare("SELECT 1 FROM meta WHERE key = 'installation'").get();
    return installation !== undefined && db.pragma('quick_check', { simple: true }) === 'ok';
  } catch {
    return false;
  }
}
