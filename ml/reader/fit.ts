import { chunks } from '../numbers';
import type { Passage } from '../passage';
import { shuffled, type Random } from '../random';
import type { Tensorflow } from '../tools/tensorflow';
import { Optimiser } from '../training/optimiser';
import { weightTensors, type Weights } from '../training/weights';
import { batchInputs, encodePassage, type EncodedPost } from './inputs';
import { lossOf, type Lesson } from './losses';
import { readPosts } from './network';
import { TensorLayers } from './tensorLayers';
import { ANY_WORD, type Vocabulary } from './vocabulary';

/** What each step of the training needs. */
export interface Workshop {
  tf: Tensorflow;
  vocabulary: Vocabulary;
  random: Random;
}

export const PASSAGES_A_STEP = 24;
const SCHEDULE = { rate: 0.004, decay: 0.05 };
const WORDS_HIDDEN = 0.1;
const AUTHORS_HIDDEN = 0.05;
const TIMES_HIDDEN = 0.2;

/** Trains a new network, going through each epoch's lessons in a random order. */
export function fit(
  workshop: Workshop,
  epochs: Lesson[][],
  onStep: (done: number, total: number) => void,
): Weights {
  const { tf, vocabulary, random } = workshop;
  const weights: Weights = new Map();
  const batches = epochs.flatMap((lessons) => chunks(shuffled(lessons, random), PASSAGES_A_STEP));
  const optimiser = new Optimiser(tf, weights, { ...SCHEDULE, steps: batches.length }, random);
  batches.forEach((lessons, step) => {
    const inputs = batchInputs(lessons.map(({ passage }) => encodeDamaged(workshop, passage)));
    optimiser.step((useWeight) =>
      lossOf(tf, readPosts(new TensorLayers(tf, useWeight, vocabulary, inputs, random)), lessons),
    );
    onStep(step + 1, batches.length);
  });
  return weights;
}

/** Each post's logits for the kinds, as TensorFlow.js computes them. */
export function kindScores(
  { tf, vocabulary, random }: Workshop,
  weights: Weights,
  passages: EncodedPost[][],
): number[][][] {
  const rows = tf.tidy(() => {
    const layers = new TensorLayers(
      tf,
      weightTensors(tf, weights, random),
      vocabulary,
      batchInputs(passages),
    );
    return readPosts(layers).kinds.arraySync() as number[][];
  });
  return passages.map(({ length }) => rows.splice(0, length));
}

/** A new forum has unknown words, and may show no authors or times. */
function encodeDamaged({ vocabulary, random }: Workshop, passage: Passage): EncodedPost[] {
  const hidden = {
    ...(random() < AUTHORS_HIDDEN && { author: '' }),
    ...(random() < TIMES_HIDDEN && { hour: NaN }),
  };
  const posts = encodePassage(
    passage.map((post) => ({ ...post, ...hidden })),
    vocabulary.ids,
  );
  for (const post of posts) post.words = post.words.map((id) => (random() < WORDS_HIDDEN ? ANY_WORD : id));
  return posts;
}
