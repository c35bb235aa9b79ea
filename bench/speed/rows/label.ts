import { join } from 'node:path';
import { sum } from '#ml/numbers';
import { readSources, threadMaker } from '../../forum/content';
import { threadsHolding, writeThreads } from '../corpus';
import { installTensorflow } from '../peers';
import { COMMAND, measure, program, scratchFolder } from '../processes';
import { atLeast, figure, note, type Finding, type Options } from '../report';
import { median, takeTurns } from '../timing';

const PEER_BATCHES = [32, 64, 128, 256, 512];
/** As many as `unbury label` and the label stage hand over at once. */
const OUR_BATCH = 64;
const COMMAND_SCALE = 5;

/** Replies a CPU-second, tokenising included. */
export async function* label({ isQuick, runs }: Options): AsyncGenerator<Finding> {
  installTensorflow();
  const makeThread = threadMaker(await readSources(true), 2);
  const posts = isQuick ? 2500 : 4200;
  const file = await writeThreads(join(scratchFolder(), 'threads.jsonl'), threadsHolding(posts, makeThread));
  const ratesOf = async (runtime: string, batches: number[]): Promise<number[]> =>
    (await measure(program('labeller'), [file, runtime, ...batches.map(String)])).stdout
      .trim()
      .split('\n')
      .map(Number);

  const batches = isQuick ? [128] : PEER_BATCHES;
  const tried = await ratesOf('layers', batches);
  note(
    `tfjs-node layers by threads a batch: ${batches.map((size, at) => `${size}: ${figure(tried[at]!)}`).join(', ')}`,
  );
  const best = batches[tried.indexOf(Math.max(...tried))]!;

  const many = [...threadsHolding(COMMAND_SCALE * posts, makeThread)];
  const largeFile = await writeThreads(join(scratchFolder(), 'threads.jsonl'), many);
  const replies = sum(many.map((thread) => thread.posts.length - 1));
  const rates = await takeTurns(runs, {
    layers: () => ratesOf('layers', [best]),
    node: () => ratesOf('node', [OUR_BATCH]),
    web: () => ratesOf('web', [OUR_BATCH]),
    command: async () => [replies / (await measure(COMMAND, ['label', largeFile])).cpuSeconds],
  });
  const theirs = median(rates.layers.flat());
  const compare = (how: string, measured: number[][]): Finding => ({
    what: `labelling, replies a CPU-second, ${how}`,
    ours: figure(median(measured.flat())),
    beside: `tfjs-node layers, ${best} threads a batch, ${figure(theirs)}`,
    ratio: median(measured.flat()) / theirs,
  });
  const native = compare('onnxruntime-node', rates.node);
  yield { ...native, ...atLeast(native.ratio!, 3) };
  yield compare('onnxruntime-web', rates.web);
  yield compare('`unbury label` from start to exit', rates.command);
}
