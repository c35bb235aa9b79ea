import type { Thread } from '#core/thread';
import { scoreInBatches } from './batches';
import type { Model, ScorerData } from './modelFormat';
import type { RuntimeName } from './onnxSession';
import { ngramScorer } from './paper/ngramModel';
import { openRecurrentScorer } from './paper/recurrentScorer';
import { passagesOf, type Passage } from './passage';
import { openThreadScorer } from './reader/threadScorer';
import { calibrated, NEVER, type Scorer, type Scores } from './scores';
import { signalsOnlyScorer } from './signalsOnly';
import { isEnglish } from './text/language';

export function openScorer(data: ScorerData, runtime?: RuntimeName): Scorer | Promise<Scorer> {
  switch (data.type) {
    case 'thread':
      return openThreadScorer(data, runtime);
    case 'recurrent':
      return openRecurrentScorer(data, runtime);
    case 'ngrams':
      return ngramScorer(data);
  }
}

/** A model's two calibrated scorers. */
export interface Scorers {
  english: Scorer;
  other: Scorer;
}

export async function openModel(model: Model, runtime?: RuntimeName): Promise<Scorers> {
  return {
    english: mapScores(await openScorer(model.scorer, runtime), (scores) =>
      calibrated(scores, model.calibration),
    ),
    other: mapScores(signalsOnlyScorer(model.signalsOnly), (scores) =>
      model.knowsKinds ? scores : { ...scores, solution: NEVER },
    ),
  };
}

export function mapScores(scorer: Scorer, change: (scores: Scores) => Scores): Scorer {
  return async (passages) => (await scorer(passages)).map((posts) => posts.map(change));
}

export interface ReadThread {
  passages: Passage[];
  isEnglish: boolean;
}

/** The first passages are enough to tell a long thread's language. */
const LANGUAGE_PASSAGES = 3;

export function readThread(thread: Thread): ReadThread {
  const passages = passagesOf(thread);
  const posts = passages.slice(0, LANGUAGE_PASSAGES).flat();
  return { passages, isEnglish: isEnglish(([] as string[]).concat(...posts.map(({ tokens }) => tokens))) };
}

/** Each thread's language, and the scores of its replies in posting order. */
export async function scoreThreads(
  scorers: Scorers,
  threads: readonly Thread[],
): Promise<{ replies: Scores[]; isEnglish: boolean }[]> {
  const read = threads.map((thread) => ({ ...readThread(thread), replies: [] as Scores[] }));
  for (const scorer of [scorers.english, scorers.other]) {
    const pieces = read
      .filter((thread) => thread.isEnglish === (scorer === scorers.english))
      .flatMap(({ passages, replies }) => passages.map((passage) => ({ passage, replies })));
    const scores = await scoreInBatches(
      scorer,
      pieces.map(({ passage }) => passage),
    );
    pieces.forEach(({ passage, replies }, piece) =>
      passage.forEach(({ isJudged, position, text }, index) => {
        if (!isJudged) return;
        const given = scores[piece]![index]!;
        // With only a quote or nothing at all, it has nothing to show, however well placed it is.
        replies[position - 1] = text.trim() ? given : { ...given, answer: NEVER };
      }),
    );
  }
  return read.map(({ replies, isEnglish: english }) => ({ replies, isEnglish: english }));
}
