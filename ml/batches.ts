import { chunks } from './numbers';
import type { Passage } from './passage';
import type { Scorer, Scores } from './scores';

/** Enough to fill the LSTM's lanes, and few enough for its states to stay in the processor's cache. */
const PASSAGES_A_BATCH = 8;

export async function scoreInBatches(scorer: Scorer, passages: Passage[]): Promise<Scores[][]> {
  const scores: Scores[][] = [];
  for (const batch of chunks(passages, PASSAGES_A_BATCH)) scores.push(...(await scorer(batch)));
  return scores;
}
