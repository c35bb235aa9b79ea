import type { Thread } from '#core/thread';
import { loadClassifier } from '#ml/loadClassifier';
import { outcomesOf, type ThreadOutcome } from '#ml/evaluation/outcomes';
import { readAllThreads } from '#ml/threadFiles';
import { sharedData } from '../sharedData';

/** Sets of the evaluation data by name, such as `helpforums.train`. */
export function readSets(...names: string[]): Promise<Thread[]> {
  return readAllThreads(names.map((name) => sharedData('answers', `${name}.jsonl.gz`)));
}

export async function testModel(model: Uint8Array, threads: Thread[]): Promise<ThreadOutcome[]> {
  return outcomesOf(await loadClassifier(model), threads);
}
