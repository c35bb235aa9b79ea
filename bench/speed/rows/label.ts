import { join } from 'node:path';
import { sum } from '#ml/numbers';
import { readSources, threadMaker } from '../../forum/content';
import { threadsHolding, writeThreads } from '../corpus';
import { installTensorflow } from '../peers';
import { COMMAND, measure, program, scratchFolder } from '../processes';
import { atLeast, figure, note, type Finding, type Options } from '../report';
import { median, takeTurns } from '../timing';

const PEER_BATCHES = [16, 32, 64, 128, 256];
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

  async function bestBatch(peer: string): Promise<number> {
    const batches = isQuick ? [OUR_BATCH] : PEER_BATCHES;
    const tried = await ratesOf(peer, batches);
    note(
      `${peer}, by threads a batch: ${batches.map((size, at) => `${size}: ${figure(tried[at]!)}`).join(', ')}`,
    );
    return batches[tried.indexOf(Math.max(...tried))]!;
  }
  const best = { padded: await bestBatch('padded'), packed: await bestBatch('packed') };

  const many = [...threadsHolding(COMMAND_SCALE * posts, makeThread)];
  const largeFile = await writeThreads(join(scratchFolder(), 'threads.jsonl'), many);
  const replies = sum(many.map((thread) => thread.posts.length - 1));
  const rates = await takeTurns(runs, {
    padded: () => ratesOf('padded', [best.padded]),
    packed: () => ratesOf('packed', [best.packed]),
    node: () => ratesOf('node', [OUR_BATCH]),
    web: () => ratesOf('web', [OUR_BATCH]),
    command: async () => [replies / (await measure(COMMAND, ['label', largeFile])).cpuSeconds],
  });
  const rate = (name: keyof typeof rates): number => median(rates[name].flat());
  const compare = (how: string, ours: number, peer: keyof typeof best): Finding => ({
    what: `labelling, replies a CPU-second, ${how}`,
    ours: figure(ours),
    beside: `tfjs-node layers, ${peer}, ${best[peer]} threads a batch: ${figure(rate(peer))}`,
    ratio: ours / rate(peer),
  });
  yield {
    ...compare('onnxruntime-node', rate('node'), 'padded'),
    ...atLeast(rate('node') / rate('padded'), 3),
  };
  yield compare('onnxruntime-node', rate('node'), 'packed');
  yield compare('onnxruntime-web', rate('web'), 'padded');
  yield compare('`unbury label` from start to exit', rate('command'), 'padded');
}
