import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedPath } from './needs';
import { scratchFolder, start } from './processes';

/** The summary of the recorded sites' own scorer, for exported threads. */
export async function scoreSite(site: string, exported: string) {
  const file = join(scratchFolder(), 'threads.jsonl');
  writeFileSync(file, exported);
  const args = [sharedPath('data/sites/score.mjs'), sharedPath(`data/sites/${site}.truth.json`), file];
  const { stdout } = await start(process.execPath, args).finished;
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}
