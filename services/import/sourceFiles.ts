import { open, readdir, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { gunzipped, nameOf, readBytes, unreadable } from '#core/files';
import type { SourceFile } from './format';

const ZIP_MAGIC = 'PK\x03\x04';

interface DiskFile {
  path: string;
  innerPath: string;
  size: number;
  modifiedAt: Date;
  isRegular: boolean;
}

/** The files that these paths name or hold, in a fixed order. Looking them up first finds a mistyped path before anything is stored. */
export async function listFiles(paths: readonly string[]): Promise<DiskFile[]> {
  const files: DiskFile[] = [];
  for (const path of paths) {
    try {
      const named = await describe(path, path);
      if (named) files.push(named);
      else for await (const file of filesBelow(path, path)) files.push(file);
    } catch (error) {
      throw unreadable(path, error);
    }
  }
  return files;
}

/** Nothing for a folder. */
async function describe(path: string, root: string): Promise<DiskFile | undefined> {
  if (path === '-') return { path, innerPath: '', size: 0, modifiedAt: new Date(), isRegular: false };
  const stats = await stat(path);
  if (stats.isDirectory()) return undefined;
  const innerPath = relative(root, path).replaceAll(sep, '/');
  return { path, innerPath, size: stats.size, modifiedAt: stats.mtime, isRegular: stats.isFile() };
}

async function* filesBelow(folder: string, root: string): AsyncGenerator<DiskFile> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (isClutter(entry.name)) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesBelow(path, root);
    const file = entry.isFile() && (await describe(path, root));
    if (file) yield file;
  }
}

/** Hidden files, and the folders in which browsers and macOS put what belongs to a saved page or a zip. */
function isClutter(name: string): boolean {
  return /^\.|^__MACOSX$|_files$/.test(name);
}

/** A file's own bytes or, for a zip such as a WACZ, those of each file in it. */
export async function* contentsOf(
  file: DiskFile,
  onRead: (bytes: number) => void,
): AsyncGenerator<SourceFile> {
  if (!(await isZip(file))) {
    yield { ...file, name: nameOf(file.path), bytes: readBytes(file.path, onRead) };
    return;
  }
  const { openPromise } = await import('yauzl');
  try {
    const zip = await openPromise(file.path);
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/') || entry.fileName.split('/').some(isClutter)) continue;
      const name = `${file.path}/${entry.fileName}`;
      yield {
        name,
        innerPath: entry.fileName,
        modifiedAt: entry.getLastModDate(),
        bytes: gunzipped(await zip.openReadStreamPromise(entry), name),
      };
      onRead(entry.compressedSize);
    }
  } catch (error) {
    throw unreadable(file.path, error);
  }
}

/** A pipe cannot be looked into, since that would use its first bytes up. */
async function isZip({ path, isRegular }: DiskFile): Promise<boolean> {
  if (!isRegular) return false;
  const handle = await open(path).catch((error: unknown) => Promise.reject(unreadable(path, error)));
  const { buffer } = await handle.read(Buffer.alloc(ZIP_MAGIC.length)).finally(() => handle.close());
  return buffer.toString('latin1') === ZIP_MAGIC;
}
