import type { Thread } from '#core/thread';
import { readThreads } from '#core/threadFile';

export async function readAllThreads(files: readonly string[]): Promise<Thread[]> {
  const threads: Thread[] = [];
  for (const file of files) for await (const thread of readThreads(file)) threads.push(thread);
  return threads;
}
