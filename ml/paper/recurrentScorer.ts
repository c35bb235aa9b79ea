import type { ScorerData } from '../modelFormat';
import { openGraph, type RuntimeName, type Values } from '../onnxSession';
import { wordIdsOf } from '../reader/inputs';
import { scoresOfAnswer, type Scorer } from '../scores';
import { sequencesOf } from './preprocess';

/** `words` is [time, sequence], padded at the end; `ends` is where each sequence's last word is in it. */
export function padSequences(sequences: number[][]): Record<'words' | 'ends', Values<Int32Array>> {
  const steps = sequences.reduce((most, { length }) => Math.max(most, length), 1);
  const words = new Int32Array(steps * sequences.length);
  sequences.forEach((ids, column) =>
    ids.forEach((id, step) => (words[step * sequences.length + column] = id)),
  );
  const ends = Int32Array.from(sequences, ({ length }, column) => (length - 1) * sequences.length + column);
  return {
    words: { data: words, shape: [steps, sequences.length] },
    ends: { data: ends, shape: [ends.length] },
  };
}

/** Serves the paper's RNN or the LSTM in its place. */
export async function openRecurrentScorer(
  data: ScorerData<'recurrent'>,
  runtime?: RuntimeName,
): Promise<Scorer> {
  const run = await openGraph(data.graph, runtime);
  const wordIds = wordIdsOf(data.vocabulary);
  return async (passages) => {
    const { classes } = await run(
      padSequences(passages.flatMap((passage) => sequencesOf(passage, wordIds, data))),
    );
    let at = 0;
    return passages.map((passage) =>
      passage.map(() => scoresOfAnswer(classes!.data[at++]! - classes!.data[at++]!)),
    );
  };
}
