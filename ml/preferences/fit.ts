import type { ReportProgress } from '#core/progress';
import { seededRandom } from '../random';
import { catalogueOf, countPicks, lookUp } from './catalogue';
import { lexiconOf } from './cues';
import { sampleFactors, SWEEPS } from './factors';
import { PreferenceModel } from './model';
import type { History } from './question';
import { MOST_EPOCHS, trainHistoryNetwork } from './trainHistoryNetwork';

/** One network for each. Noisy picks want the stronger decay and orderly ones the weaker; the average suits both. */
const DECAYS = [0.2, 0.4, 0.7];

/** Learns from each user's history. A question that several histories hold must be the same object in each. */
export function fitPreferences(histories: readonly History[], report?: ReportProgress): PreferenceModel {
  const random = seededRandom(1);
  const picks = countPicks(histories);
  const catalogue = catalogueOf(picks);
  const questions = new Map([...picks.keys()].map((question) => [question, lookUp(question, catalogue)]));
  const listed = histories.map((history) =>
    history.map(({ question, picked }) => ({ question: questions.get(question)!, picked })),
  );
  const counter = (task: string, total: number): (() => void) => {
    let done = 0;
    return () => report?.({ task, done: ++done, total });
  };
  return new PreferenceModel({
    catalogue,
    lexicon: lexiconOf([...picks.keys()].flatMap(({ text }) => text ?? [])),
    factors: sampleFactors(listed, catalogue, random, counter('Sampling factors', SWEEPS)),
    networks: DECAYS.map((decay, index) =>
      trainHistoryNetwork(
        listed,
        { catalogue, decay },
        random,
        counter(`Training network ${index + 1} of ${DECAYS.length}`, MOST_EPOCHS),
      ),
    ),
  });
}
