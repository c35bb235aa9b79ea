import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { ZipFile } from 'yazl';
import type { ImportOptions } from '#core/api/transfer';
import { readSettings } from '#core/settings';
import { OPERATOR } from '#core/viewer';
import { openInstallation } from '#services/installation';
import { createTransferService } from '#services/transfer';
import { scratchFolder } from '../support/processes';

export type Files = Record<string, string | Buffer>;

export function folderOf(files: Files) {
  const folder = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function fileOf(name: string, content: string | Buffer) {
  return join(folderOf({ [name]: content }), name);
}

export function zipOf(files: Files) {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), path);
  zip.end();
  return buffer(zip.outputStream);
}

/** Import and export on a new data folder, with nothing labelling in the background. */
export async function newImporter() {
  const installation = await openInstallation(readSettings({ data: scratchFolder() }, {}));
  onTestFinished(() => installation.close());
  const transfer = createTransferService(installation);
  return {
    store: installation.store,
    transfer,
    load: (path: string, options: ImportOptions = {}) =>
      transfer.importFiles(OPERATOR, [path], options, () => undefined),
    threads: () => JSON.parse(JSON.stringify([...transfer.exportThreads(OPERATOR)])),
  };
}

/** The threads in a file, which importing a second time must leave as they are. */
export async function imported(path: string, options?: ImportOptions) {
  const { load, threads } = await newImporter();
  await load(path, options);
  const first = threads();
  const again = await load(path, options);
  if (!again.includes(': 0 new, 0 changed') || JSON.stringify(threads()) !== JSON.stringify(first))
    throw new Error(`The second import changed something. ${again}`);
  return first;
}
