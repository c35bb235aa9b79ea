import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf, isUnburyError, messageOf, UnburyError } from '#core/errors';
import { migrate } from './migrate';

export const DATABASE_FILE = 'unbury.db';
const BUSY_TIMEOUT_MS = 30_000;
const CACHE_KIB = { usual: 6000, counting: 64_000 };
const MAPPED_BYTES = 2e9;

/** One SQLite connection that prepares each statement once. Parameters are positional, or one object of named ones. */
export class Store {
  readonly #statements = new Map<string, Database.Statement>();

  constructor(
    readonly db: Database.Database,
    readonly folder: string,
  ) {}

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare(sql)
      .pluck(false)
      .all(...parameters) as Row[];
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#prepare(sql)
      .pluck(false)
      .get(...parameters) as Row | undefined;
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...parameters: unknown[]): Value[] {
    return this.#prepare(sql)
      .pluck()
      .all(...parameters) as Value[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return this.#prepare(sql)
      .pluck()
      .get(...parameters) as Value | undefined;
  }

  count(sql: string, ...parameters: unknown[]): number {
    return this.value<number | null>(sql, ...parameters) ?? 0;
  }

  run(sql: string, ...parameters: unknown[]): Database.RunResult {
    return this.#writing(() => this.#prepare(sql).run(...parameters));
  }

  /** Runs an INSERT and returns the new row's id. */
  insert(sql: string, ...parameters: unknown[]): number {
    return Number(this.run(sql, ...parameters).lastInsertRowid);
  }

  /** Takes the write lock first, so that what the work reads cannot change under it. Transactions nest. */
  transaction<Result>(work: () => Result): Result {
    if (this.db.inTransaction) return work();
    return this.#writing(() => this.db.transaction(work).immediate());
  }

  /** For a connection that counts over the whole record again and again, as the admin's pages do. */
  cacheMore(): void {
    this.db.pragma(`cache_size = -${CACHE_KIB.counting}`);
  }

  close(): void {
    this.db.close();
  }

  #writing<Result>(write: () => Result): Result {
    try {
      return write();
    } catch (error) {
      throw isDiskFull(error) ? explainFailure(error, this.folder) : error;
    }
  }

  #prepare(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.db.prepare(sql)));
    return statement;
  }
}

/** Opens the record in a data folder, making or upgrading it as needed. */
export async function openStore(folder: string): Promise<Store> {
  let db: Database.Database | undefined;
  try {
    // The folder holds accounts and forums' credentials.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    createPrivately(join(folder, DATABASE_FILE));
    db = new Database(join(folder, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
    await migrate(db);
    tune(db);
    db.pragma('foreign_keys = ON');
    return new Store(db, folder);
  } catch (error) {
    db?.close();
    throw explainFailure(error, folder);
  }
}

/** SQLite would let every user read it, and the folder may be an open one that was there before. */
function createPrivately(file: string): void {
  try {
    // Only a new file is opened, since closing one drops the locks that this process holds on it.
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** A further connection, for a worker thread, to a record that `openStore` has opened. */
export function connectStore(folder: string, { readonly }: { readonly: boolean }): Store {
  const db = new Database(join(folder, DATABASE_FILE), {
    readonly,
    fileMustExist: true,
    timeout: BUSY_TIMEOUT_MS,
  });
  tune(db);
  // Searches read pages from all over the file, and a mapping saves a system call and a copy for each.
  if (readonly) db.pragma(`mmap_size = ${MAPPED_BYTES}`);
  return new Store(db, folder);
}

function tune(db: Database.Database): void {
  db.pragma('synchronous = NORMAL');
  // Each thread has a connection, and the system keeps the file's pages for all of them.
  db.pragma(`cache_size = -${CACHE_KIB.usual}`);
}

/** The second is SQLite failing to grow the index of its write-ahead log. */
function isDiskFull(error: unknown): boolean {
  return ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', 'ENOSPC'].includes(codeOf(error) ?? '');
}

/** Turns a failure to use a data folder into a sentence with a remedy. */
export function explainFailure(error: unknown, folder: string): UnburyError {
  if (isUnburyError(error)) return error;
  if (isDiskFull(error)) {
    return new UnburyError(
      'disk-full',
      `The disk that holds ${folder} is full; free some space and run again.`,
      { cause: error },
    );
  }
  const message = ['SQLITE_NOTADB', 'SQLITE_CORRUPT'].includes(codeOf(error) ?? '')
    ? `${join(folder, DATABASE_FILE)} is damaged or is no database; restore a backup, or choose another folder with --data.`
    : `The data folder ${folder} cannot be used (${messageOf(error)}); choose a writable folder with --data.`;
  return new UnburyError('unavailable', message, { cause: error });
}
