import Database from 'better-sqlite3';

const GROUPS_PER_READ = 500;

/** Gathers values by key in a temporary database, so that an import can group more than fits in memory. */
export class Spool<Value> {
  // With no name, SQLite keeps it on disk once it outgrows the cache, and deletes it on closing or on a crash.
  readonly #db = new Database('').exec(
    'PRAGMA journal_mode = MEMORY; CREATE TABLE spool (key TEXT, value TEXT); CREATE INDEX by_key ON spool (key); BEGIN',
  );
  readonly #add = this.#db.prepare('INSERT INTO spool VALUES (?, ?)');
  readonly #get = this.#db.prepare('SELECT value FROM spool WHERE key = ? ORDER BY rowid').pluck();
  readonly #keysAfter = this.#db
    .prepare('SELECT DISTINCT key FROM spool WHERE key > ? ORDER BY key LIMIT ?')
    .pluck();

  /** The key is never empty. */
  add(key: string, value: Value): void {
    this.#add.run(key, JSON.stringify(value));
  }

  /** In the order added. */
  get(key: string): Value[] {
    return (this.#get.all(key) as string[]).map((json) => JSON.parse(json) as Value);
  }

  /** In the order of their keys. */
  *groups(): Generator<[key: string, values: [Value, ...Value[]]]> {
    for (let last: string | undefined = ''; last !== undefined;) {
      const keys = this.#keysAfter.all(last, GROUPS_PER_READ) as string[];
      for (const key of keys) yield [key, this.get(key) as [Value, ...Value[]]];
      last = keys.at(-1);
    }
  }

  close(): void {
    this.#db.close();
  }
}
