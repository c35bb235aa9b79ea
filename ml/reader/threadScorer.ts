import { KINDS } from '#core/thread';
import { linearScores } from '../linear/linearModel';
import type { ScorerData } from '../modelFormat';
import { openGraph, type RuntimeName } from '../onnxSession';
import { scoresOfKinds, type Scorer } from '../scores';
import { batchInputs, encodePassage, wordIdsOf } from './inputs';
import { SUMMARY_WIDTH } from './network';
import { blend, phraseFeatures } from './phrases';

export async function openThreadScorer(
  { vocabulary, graph, phrases }: ScorerData<'thread'>,
  runtime?: RuntimeName,
): Promise<Scorer> {
  const run = await openGraph(graph, runtime);
  const wordIds = wordIdsOf(vocabulary);
  return async (passages) => {
    const encoded = passages.map((passage) => encodePassage(passage, wordIds));
    const { kinds, summary } = await run(batchInputs(encoded));
    let row = -1;
    return passages.map((passage, at) =>
      passage.map(({ isJudged }, index) => {
        row++;
        const read = [...kinds!.data.subarray(row * KINDS.length, (row + 1) * KINDS.length)];
        return scoresOfKinds(
          isJudged ? blend(read, linearScores(phrases, phraseFeatures(passage, encoded[at]!, index))) : read,
          summary!.data.subarray(row * SUMMARY_WIDTH, (row + 1) * SUMMARY_WIDTH),
        );
      }),
    );
  };
}
