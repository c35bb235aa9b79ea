// Replies labelled in a CPU-second, from threads in memory to predictions, in each ONNX runtime.
import type { Thread } from '#core/thread';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { cpuSeconds, readSets } from './data';

const threads = (await readSets('helpforums.unlabelled')).filter((_, at) => at % 5 === 0);
const longThread = { ...threads[0]!, posts: threads.flatMap(({ posts }) => posts).slice(0, 5001) };
const { bytes } = await readModel();

for (const runtime of ['node', 'web'] as const) {
  const classifier = await loadClassifier(bytes, undefined, runtime);
  const repliesASecond = async (some: Thread[]): Promise<number> => {
    const start = cpuSeconds();
    const replies = (await classifier.label(some)).flatMap((prediction) => prediction.replies);
    return Math.round(replies.length / (cpuSeconds() - start));
  };
  // The first calls compile the code.
  await repliesASecond(threads.slice(-200));
  console.log(
    `onnxruntime-${runtime}: ${await repliesASecond(threads)} in help threads, ${await repliesASecond([longThread])} in one thread of 5,000 replies`,
  );
}
