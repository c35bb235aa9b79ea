import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readSettings } from '#core/settings';
import { restoreSnapshot, snapshot } from '#store/backup';
import { scratchFolder } from '../support/processes';
import { scratchStore } from '../support/threads';

describe('the data folder', () => {
  it('keeps the database from other users, whoever made the folder', async () => {
    const { folder } = await scratchStore();
    for (const name of ['unbury.db', 'unbury.db-wal'])
      expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
  });

  it('is not the working folder when --data is empty', () => {
    expect(() => readSettings({ data: '' }, {})).toThrow('--data is empty');
  });

  it('holds no copy that a backup cut short would leave behind', async () => {
    const store = await scratchStore();
    const before = readdirSync(store.folder);
    const bytes = snapshot(store);
    expect(String((await bytes.next()).value)).toMatch(/^SQLite format 3/);
    expect(readdirSync(store.folder)).toEqual(before);
    await bytes.return(undefined);
  });

  it('is not restored beside the log of a deleted database, which would damage it', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'unbury.db-wal'), 'left by a crash');
    await expect(restoreSnapshot(snapshot(await scratchStore()), folder)).rejects.toThrow(
      'already holds data',
    );
  });

  it('is named with a remedy when a restore cannot make it', async () => {
    const store = await scratchStore();
    await expect(restoreSnapshot(snapshot(store), join(store.folder, 'unbury.db', 'new'))).rejects.toThrow(
      'choose a writable folder with --data',
    );
  });
});
