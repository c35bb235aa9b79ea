import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Thread } from '#core/thread';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { seededRandom } from '#ml/random';
import { scratchFolder } from '../support/processes';
import { threadOf } from '../support/threads';

export const { bytes: shippedBytes } = await readModel();
export const shipped = await loadClassifier(shippedBytes);

export const QUESTION =
  'ann: Since the update my printer shows as offline, although it is on the network. What can I do?';
export const FIX =
  'You need to give the printer a fixed address in your router, then remove it and add it again.';

export function printerThread(...replies: Parameters<typeof threadOf>[1]) {
  return threadOf('Printer is offline', [QUESTION, ...replies]);
}

export async function predict(thread: Thread, classifier = shipped) {
  return (await classifier.label([thread]))[0]!.replies;
}

export function threadFile(threads: Thread[]) {
  const file = join(scratchFolder(), 'threads.jsonl');
  writeFileSync(file, threads.map((thread) => JSON.stringify(thread)).join('\n'));
  return file;
}

/** Threads in which one word decides the label, against all sense, so that only training on them can get them right. */
export function madeUpThreads(count: number, seed: number) {
  const random = seededRandom(seed);
  const pick = (words: string[]) => words[Math.floor(random() * words.length)]!;
  const filler = () => pick(['printer', 'router', 'cable', 'screen', 'driver', 'paper']);
  return Array.from({ length: count }, (_, at) =>
    threadOf(`Trouble ${seed} ${at}`, [
      QUESTION,
      ...['bob', 'cy', 'di', 'ed'].map((author) => {
        const isAnswer = random() < 0.5;
        const text = `The ${isAnswer ? 'banana' : 'walrus'} is in the ${filler()} with the ${filler()} ${Math.floor(random() * 1e6)}`;
        return { author, text, label: isAnswer ? ('answer' as const) : ('non-answer' as const) };
      }),
    ]),
  );
}
