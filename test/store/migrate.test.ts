import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { tryLease } from '#store/lease';
import { migrate } from '#store/migrate';
import { MIGRATIONS } from '#store/migrations/index';
import { openStore } from '#store/store';
import { scratchFolder, unbury } from '../support/processes';

describe('migrations', () => {
  it('runs only those that a database lacks, and keeps its rows', async () => {
    const db = new Database(':memory:');
    const first = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')";
    await migrate(db, [first]);
    await migrate(db, [first, 'ALTER TABLE notes ADD COLUMN size DEFAULT 4']);
    expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', size: 4 }]);
    expect(db.pragma('user_version', { simple: true })).toBe(2);
  });

  it('leaves nothing half done when one fails', async () => {
    const db = new Database(':memory:');
    await expect(migrate(db, ['CREATE TABLE notes (text)', 'NOT SQL'])).rejects.toThrow('syntax error');
    expect(db.prepare('SELECT name FROM sqlite_schema').all()).toEqual([]);
    expect(db.pragma('user_version', { simple: true })).toBe(0);
  });

  it('refuses a database from a newer version and leaves it untouched', async () => {
    const data = scratchFolder();
    const store = await openStore(data);
    store.db.pragma(`user_version = ${MIGRATIONS.length + 1}`);
    store.close();
    const before = readFileSync(join(data, 'unbury.db'));
    const { code, stderr } = await unbury(['export', '--data', data]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^.*written by a newer Unbury.*upgrade Unbury to open it\.\n$/);
    expect(readFileSync(join(data, 'unbury.db')).equals(before)).toBe(true);
  });

  it('lets several commands start on one new folder at once', async () => {
    const data = scratchFolder();
    const runs = await Promise.all([1, 2, 3, 4].map(() => unbury(['status', '--data', data])));
    expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(4).fill([0, '']));
  });

  it('says so when the file is no database', async () => {
    const data = scratchFolder();
    writeFileSync(join(data, 'unbury.db'), 'These are my notes. '.repeat(100));
    await expect(openStore(data)).rejects.toThrow('is damaged or is no database');
  });
});

describe('the lease', () => {
  it('has one holder at a time', () => {
    const data = scratchFolder();
    const lease = tryLease(data);
    expect(lease).toBeDefined();
    expect(tryLease(data)).toBeUndefined();
    lease?.release();
    const next = tryLease(data);
    expect(next).toBeDefined();
    next?.release();
  });
});
