import { KINDS } from '#core/thread';
import { kindSlopes } from './linear/kindLoss';
import { fitLinear, linearScores, type Features, type LinearModel } from './linear/linearModel';
import { isByAsker, type Passage } from './passage';
import type { Random } from './random';
import { scoresOfKinds, type Scorer } from './scores';
import { signalsOf } from './signals';
import { targetOf } from './training/targets';

/** Each signal means something else in the asker's replies than in a helper's, so each has two weights. */
function featuresOf(passage: Passage, index: number): Features {
  const signals = signalsOf(passage, index);
  const asker = Number(isByAsker(passage, passage[index]));
  return { measures: [...signals, ...signals.map((signal) => signal * asker)], hashes: new Int32Array() };
}

/** A model that reads no words, and so works in any language. */
export function signalsOnlyScorer(model: LinearModel): Scorer {
  return (passages) =>
    Promise.resolve(
      passages.map((passage) =>
        passage.map((_, index) => scoresOfKinds(linearScores(model, featuresOf(passage, index)))),
      ),
    );
}

export function fitSignalsOnly(passages: Passage[], random: Random): LinearModel {
  const anonymous = passages
    .filter(() => random() < 0.1)
    .map((passage) => passage.map((post) => ({ ...post, author: '' })));
  const examples = [...passages, ...anonymous].flatMap((passage) =>
    passage.flatMap((post, index) => {
      const target = targetOf(post);
      return target
        ? { features: featuresOf(passage, index), slopes: (scores: number[]) => kindSlopes(target, scores) }
        : [];
    }),
  );
  return fitLinear(examples, { outputs: KINDS.length, buckets: 1, epochs: 6, rate: 0, dropout: 0 }, random);
}
