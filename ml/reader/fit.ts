import { chunks } from '../numbers';
import type { Passage } from '../passage';
import { shuffled, type Random } from '../random';
import type { Tensorflow } from '../tools/tensorflow';
import { Optimiser } from '../training/optimiser';
import { weightTensors, type Weights } from '../training/weights';
import { batchInputs, encodePassage, wordIdsOf, type EncodedPost, type WordIds } from './inputs';
import { lossOf, type Lesson } from './losses';
import { readPosts } from './network';
import { TensorLayers } from './tensorLayers';
import type { Vocabulary } from './vocabulary';
import { X } from '../x';

export interface Workshop {
  tf: Tensorflow;
  vocabulary: Vocabulary;
  random: Random;
}

const PASSAGES_A_STEP = X('B', 24);
const WORDS_HIDDEN = X('wd', 0.1);
const AUTHORS_HIDDEN = X('ah', 0.05);
const TIMES_HIDDEN = 0.2;

/** Trains `weights` in place, going through each epoch's lessons in a random order. */
export function fit(
  { tf, vocabulary, random }: Workshop,
  weights: Weights,
  epochs: Lesson[][],
  onStep: (share: number) => void,
): void {
  const wordIds = wordIdsOf(vocabulary.words);
  const batches = epochs.flatMap((lessons) => chunks(shuffled(lessons, random), PASSAGES_A_STEP));
  const optimiser = new Optimiser(
    tf,
    weights,
    { steps: batches.length, rate: X('lr', 0.004), decay: X('decay', 0.05) },
    random,
  );
  batches.forEach((lessons, step) => {
    const inputs = batchInputs(lessons.map(({ passage }) => encodeDamaged(passage, wordIds, random)));
    optimiser.step((useWeight) =>
      lossOf(tf, readPosts(new TensorLayers(tf, useWeight, vocabulary, inputs, random)), lessons),
    );
    onStep((step + 1) / batches.length);
  });
}

/** Each post's scores for the kinds, as TensorFlow.js computes them. */
export function kindScores(
  { tf, vocabulary, random }: Workshop,
  weights: Weights,
  passages: Passage[],
): number[][][] {
  const wordIds = wordIdsOf(vocabulary.words);
  return chunks(passages, PASSAGES_A_STEP).flatMap((batch) => {
    const inputs = batchInputs(batch.map((passage) => encodePassage(passage, wordIds)));
    const rows = tf.tidy(
      () =>
        readPosts(
          new TensorLayers(tf, weightTensors(tf, weights, random), vocabulary, inputs),
        ).kinds.arraySync() as number[][],
    );
    return batch.map((passage) => rows.splice(0, passage.length));
  });
}

/** A new forum has unknown words, and may show no authors or times. */
function encodeDamaged(passage: Passage, wordIds: WordIds, random: Random): EncodedPost[] {
  const hidden = {
    ...(random() < AUTHORS_HIDDEN && { author: '' }),
    ...(random() < TIMES_HIDDEN && { hour: NaN }),
  };
  const posts = encodePassage(
    passage.map((post) => ({ ...post, ...hidden })),
    wordIds,
  );
  for (const post of posts)
    post.words = post.words.map((id) =>
      random() < (id > 500 ? X('wdr', WORDS_HIDDEN) : WORDS_HIDDEN) ? 0 : id,
    );
  return posts;
}
