import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { packagePath } from '#core/paths';
import { sharedPath } from './needs';
import { start, startMeilisearchIn, startValkeyIn, type StartOptions } from './programs';

export { freePort, start } from './programs';

/** A new folder, removed when the test run ends. */
export function scratchFolder() {
  return mkdtempSync(join(inject('scratch'), 'case-'));
}

export function startUnbury(args: string[], options?: StartOptions) {
  return start(process.execPath, [packagePath('dist/unbury.js'), ...args], {
    cwd: scratchFolder(),
    ...options,
  });
}

/** Runs the built command to its end. */
export function unbury(args: string[], options?: StartOptions) {
  return startUnbury(args, options).finished;
}

export function parseLines(text: string) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function startValkey(port?: number) {
  return startValkeyIn(scratchFolder(), port);
}

export function startMeilisearch(port?: number) {
  return startMeilisearchIn(scratchFolder(), port);
}

/** Serves one of the recorded forums of the evaluation data. */
export async function startReplay(site: string, latencyMs = 0) {
  const args = [sharedPath('data/sites/replay.mjs'), sharedPath(`data/sites/${site}.jsonl.br`)];
  const server = start(process.execPath, [...args, '--latency', String(latencyMs)]);
  const origin = await server.printed(/http:\/\/127\.0\.0\.1:\d+(?=\n)/);
  return { ...server, origin, stats: async () => (await fetch(`${origin}/__stats`)).json() };
}
