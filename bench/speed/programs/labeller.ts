// Prints the replies a CPU-second of one runtime on one thread, from text in memory to scores, once it is warm.
// Usage: labeller FILE node|web|padded|packed THREADS_A_BATCH...   It prints a line for each batch size.
import type { Thread } from '#core/thread';
import { readThreads } from '#core/threadFile';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { decodeModel, type ScorerData } from '#ml/modelFormat';
import { chunks, sum } from '#ml/numbers';
import type { RuntimeName } from '#ml/onnxSession';
import { restartForTensorflow } from '#ml/tools/restart';
import { loadTensorflow } from '#ml/tools/tensorflow';
import { layersLabeller } from '../layersPeer';

const WARM_UP_THREADS = 150;

async function openLabeller(runtime: string): Promise<(threads: Thread[]) => unknown> {
  const isPeer = runtime === 'padded' || runtime === 'packed';
  if (isPeer) await restartForTensorflow();
  const { bytes } = await readModel();
  if (isPeer)
    return layersLabeller(
      loadTensorflow(1),
      (decodeModel(bytes).scorer as ScorerData<'thread'>).vocabulary,
      runtime === 'packed',
    );
  const classifier = await loadClassifier(bytes, undefined, runtime as RuntimeName);
  return (threads) => classifier.label(threads);
}

const [file = '', runtime = '', ...batchSizes] = process.argv.slice(2);
const label = await openLabeller(runtime);
const threads: Thread[] = [];
for await (const thread of readThreads(file)) threads.push(thread);
for (const batch of chunks(threads.splice(0, WARM_UP_THREADS), WARM_UP_THREADS / 3)) await label(batch);

const replies = sum(threads.map(({ posts }) => posts.length - 1));
for (const size of batchSizes) {
  const before = process.cpuUsage();
  for (const batch of chunks(threads, Number(size))) await label(batch);
  const { user, system } = process.cpuUsage(before);
  console.log(replies / ((user + system) / 1e6));
}
