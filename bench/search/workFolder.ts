import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The folder given, which is kept so that the next run need not import again, else one that lasts for this run. */
export function workFolder(given: string | undefined): string {
  if (given) return given;
  const folder = mkdtempSync(join(tmpdir(), 'unbury-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
