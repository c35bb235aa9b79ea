import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '#core/paths';
import { start, type StartOptions } from '../../test/support/programs';

export type Started = ReturnType<typeof start>;

/** What a process used in all its threads, from its start to its exit. */
export interface Usage {
  cpuSeconds: number;
  /** The time that the main thread was not waiting. */
  mainThreadSeconds: number;
  seconds: number;
  peakMiB: number;
}

export const COMMAND = packagePath('dist/unbury.js');

/** A file of `programs`, as `scripts/buildBench.mjs` has built it. */
export function program(name: string): string {
  return packagePath('dist', `bench-${name}.js`);
}

let cleanUps: (() => unknown)[] = [];

/** What a row has started or written is ended and removed, the latest first, even if the row fails. */
export function afterRow(cleanUp: () => unknown): void {
  cleanUps.unshift(cleanUp);
}

export async function endRow(): Promise<void> {
  const due = cleanUps;
  cleanUps = [];
  for (const cleanUp of due) await cleanUp();
}

export function forRow<Running extends Pick<Started, 'stop'>>(running: Running): Running {
  afterRow(() => running.stop());
  return running;
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'unbury-bench-'));
  afterRow(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function startMeasured(script: string, args: string[], options?: StartOptions): Started {
  const reporter = pathToFileURL(program('reportUsage')).href;
  return forRow(start(process.execPath, ['--import', reporter, script, ...args], options));
}

function usageIn({ stderr }: { stderr: string }): Usage {
  const json = /^usage (.*)$/m.exec(stderr)?.[1];
  if (!json) throw new Error(`A measured process was killed: ${stderr.slice(-1000)}`);
  return JSON.parse(json) as Usage;
}

export async function succeeded({ child, finished }: Started): Started['finished'] {
  const ending = await finished;
  if (ending.code !== 0)
    throw new Error(`${child.spawnargs.join(' ')} failed: ${ending.stderr.slice(-1000)}`);
  return ending;
}

export async function measure(
  script: string,
  args: string[],
  options?: StartOptions,
): Promise<Usage & { stdout: string }> {
  const ending = await succeeded(startMeasured(script, args, options));
  return { ...usageIn(ending), stdout: ending.stdout };
}
