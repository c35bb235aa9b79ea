import type Database from 'better-sqlite3';
import { UnburyError } from '#core/errors';
import { MIGRATIONS } from './migrations';

/** Brings a database up to this version's schema, all at once or not at all. `user_version` counts the migrations run. */
export async function migrate(
  db: Database.Database,
  migrations: readonly string[] = MIGRATIONS,
): Promise<void> {
  const version = (): number => db.pragma('user_version', { simple: true }) as number;
  if (version() > migrations.length) {
    throw new UnburyError(
      'conflict',
      `${db.name} was written by a newer Unbury (format ${version()}, and this one reads up to ${migrations.length}); upgrade Unbury to open it.`,
    );
  }
  db.pragma('journal_mode = WAL');
  if (version() === migrations.length) return;

  const { Umzug } = await import('umzug');
  const steps = migrations.map((sql, index) => ({
    name: String(index + 1),
    up: () => Promise.resolve(db.exec(sql)),
  }));
  const umzug = new Umzug({
    migrations: steps,
    logger: undefined,
    storage: {
      executed: () => Promise.resolve(steps.slice(0, version()).map(({ name }) => name)),
      logMigration: ({ name }) => Promise.resolve(void db.pragma(`user_version = ${name}`)),
      unlogMigration: () => Promise.reject(new Error('Migrations only go forward.')),
    },
  });
  // A second command that starts at the same moment waits here, and then finds nothing left to do.
  db.exec('BEGIN IMMEDIATE');
  try {
    await umzug.up();
    db.exec('COMMIT');
  } finally {
    if (db.inTransaction) db.exec('ROLLBACK');
  }
}
