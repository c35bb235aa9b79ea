import { createWriteStream, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { isUnburyError, messageOf, UnburyError } from '#core/errors';
import type { GlobalOptions } from '../arguments';
import { tell } from '../output';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('copy everything stored to one file, also while the site or a crawl runs')
    .argument('<file>', 'a new file, gzipped if its name ends in .gz, or - for standard output')
    .action(async (file: string, _options: unknown, command: Command) => {
      const [{ snapshot }, { DATABASE_FILE, openStore }] = await Promise.all([
        import('#store/backup'),
        import('#store/store'),
      ]);
      const folder = await dataFolderOf(command);
      // A mistyped folder would otherwise give a good backup of nothing.
      if (!existsSync(join(folder, DATABASE_FILE)))
        throw new UnburyError('not-found', `${folder} holds no data; name the data folder with --data.`);
      const store = await openStore(folder);
      try {
        if (file === '-') await pipeline(snapshot(store), process.stdout, { end: false });
        else await writeWhole(file, snapshot(store));
      } finally {
        store.close();
      }
      tell(`Backed up ${folder}. The backup holds accounts and forums’ credentials, so keep it private.`);
    });

  program
    .command('restore')
    .description('fill an empty data folder from a backup')
    .argument('<file>', 'what `unbury backup` wrote, or - for standard input')
    .action(async (file: string, _options: unknown, command: Command) => {
      const [{ restoreSnapshot }, { readBytes }] = await Promise.all([
        import('#store/backup'),
        import('#core/files'),
      ]);
      const folder = await dataFolderOf(command);
      await restoreSnapshot(readBytes(file), folder);
      tell(`Restored the backup into ${folder}.`);
    });
}

async function dataFolderOf(command: Command): Promise<string> {
  const { readSettings } = await import('#core/settings');
  return readSettings(command.optsWithGlobals<GlobalOptions>()).dataFolder;
}

/** The file gets its name only when it is complete. */
async function writeWhole(file: string, bytes: AsyncIterable<Buffer>): Promise<void> {
  if (existsSync(file))
    throw new UnburyError('conflict', `${file} exists already; give the backup a new name.`);
  const { createGzip } = await import('node:zlib');
  const partial = `${file}.partial`;
  try {
    await pipeline(
      bytes,
      file.endsWith('.gz') ? createGzip() : new PassThrough(),
      createWriteStream(partial, { mode: 0o600, flush: true }),
    );
    renameSync(partial, file);
  } catch (error) {
    rmSync(partial, { force: true });
    if (isUnburyError(error)) throw error;
    throw new UnburyError(
      'unavailable',
      `${file} cannot be written (${messageOf(error)}); choose a writable place with enough room.`,
    );
  }
}
