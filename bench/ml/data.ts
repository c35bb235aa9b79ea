import { packagePath } from '#core/paths';
import type { Thread } from '#core/thread';
import { loadClassifier } from '#ml/loadClassifier';
import { outcomesOf, type ThreadOutcome } from '#ml/evaluation/outcomes';
import { readAllThreads } from '#ml/threadFiles';

export function sharedPath(...segments: string[]): string {
  return packagePath('..', 'shared', ...segments);
}

/** Sets of the evaluation data by name, such as `helpforums.train`. */
export function readSets(...names: string[]): Promise<Thread[]> {
  return readAllThreads(names.map((name) => sharedPath('data', 'answers', `${name}.jsonl.gz`)));
}

export async function testModel(model: Uint8Array, threads: Thread[]): Promise<ThreadOutcome[]> {
  return outcomesOf(await loadClassifier(model), threads);
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
