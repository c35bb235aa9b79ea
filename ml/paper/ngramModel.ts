import { fitLinear, linearScores, type Features, type LinearOptions } from '../linear/linearModel';
import { ngramHashes, type Ngrams } from '../linear/ngrams';
import type { ScorerData } from '../modelFormat';
import { sigmoid } from '../numbers';
import { isByAsker, type Passage } from '../passage';
import { hashText, type Random } from '../random';
import { scoresOfAnswer, type Scorer } from '../scores';
import { targetOf } from '../training/targets';
import { plainWords } from './preprocess';

const LONGEST_NGRAM = 7;
const BUCKETS = 2 ** 19;

/** The slope of each loss at a score, for a truth of 0 or 1. */
const SLOPES = {
  logistic: (score: number, truth: number) => sigmoid(score) - truth,
  // The hinge: nothing beyond a margin of 1.
  svm: (score: number, truth: number) => (score * (2 * truth - 1) < 1 ? 1 - 2 * truth : 0),
};

/** The words' n-grams, whether the asker wrote the reply, its position, and whether another reply quotes it. */
function featuresOf(passage: Passage, readsQuestion: boolean): Features[] {
  const ngrams = (text: string, salt: number): Ngrams => [
    plainWords(text).map(hashText),
    LONGEST_NGRAM,
    salt,
  ];
  const question = readsQuestion ? [ngrams(passage[0]!.text, 1)] : [];
  return passage.map((post) => ({
    measures: [
      isByAsker(passage, post),
      post.position === 1,
      Math.log1p(Math.min(post.position, 20)),
      post.wasQuoted,
    ].map(Number),
    hashes: ngramHashes(post.isJudged ? [ngrams(post.text, 0), ...question] : []),
  }));
}

export function ngramScorer({ weights, readsQuestion }: ScorerData<'ngrams'>): Scorer {
  return (passages) =>
    Promise.resolve(
      passages.map((passage) =>
        featuresOf(passage, readsQuestion).map((features) =>
          scoresOfAnswer(linearScores(weights, features)[0]!),
        ),
      ),
    );
}

interface NgramOptions extends Pick<LinearOptions, 'onEpoch'> {
  loss: keyof typeof SLOPES;
  readsQuestion: boolean;
}

/** The paper's logistic regression or its linear SVM. */
export function trainNgrams(
  passages: Passage[],
  { loss, readsQuestion, onEpoch }: NgramOptions,
  random: Random,
): ScorerData<'ngrams'> {
  const examples = passages.flatMap((passage) =>
    featuresOf(passage, readsQuestion).flatMap((features, index) => {
      const target = targetOf(passage[index]!);
      return target
        ? { features, slopes: ([score = 0]: number[]) => [SLOPES[loss](score, target.answer)] }
        : [];
    }),
  );
  const weights = fitLinear(
    examples,
    { outputs: 1, buckets: BUCKETS, epochs: 6, rate: loss === 'svm' ? 0.2 : 0.5, dropout: 0.5, onEpoch },
    random,
  );
  return { type: 'ngrams', weights, readsQuestion };
}
