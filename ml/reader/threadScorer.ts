import type { ScorerData } from '../modelFormat';
import { openGraph, type RuntimeName, type Values } from '../onnxSession';
import { scoresOfKinds, type Scorer } from '../scores';
import { batchInputs, encodePassage, wordIdsOf } from './inputs';
import { withPhrases } from './phrases';

export async function openThreadScorer(
  { vocabulary, graph, phrases }: ScorerData<'thread'>,
  runtime?: RuntimeName,
): Promise<Scorer> {
  const run = await openGraph(graph, runtime);
  const wordIds = wordIdsOf(vocabulary);
  return async (passages) => {
    const encoded = passages.map((passage) => encodePassage(passage, wordIds));
    const { kinds, summary } = await run(batchInputs(encoded));
    let end = 0;
    return passages.map((passage, at) => {
      const first = (end += passage.length) - passage.length;
      const logits = passage.map((_, index) => [...rowOf(kinds!, first + index)]);
      return withPhrases(logits, phrases, passage, encoded[at]!).map((blended, index) =>
        scoresOfKinds(blended, rowOf(summary!, first + index)),
      );
    });
  };
}

function rowOf({ data, shape: [, width = 0] }: Values<Float32Array>, row: number): Float32Array {
  return data.subarray(row * width, (row + 1) * width);
}
