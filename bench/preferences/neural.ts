import type { Scalar } from '@tensorflow/tfjs-core';
import { chunks, groupBy } from '#ml/numbers';
import type { Variables } from '#ml/preferences/encoder/tower';
import { shuffled, type Random } from '#ml/random';
import type { Tensor, Tensorflow } from '#ml/tools/tensorflow';
import { hitRate } from './measure';
import type { NumberedTuple, Predictor } from './sets';

const RATE = 0.004;
const MOST_EPOCHS = 30;
const PATIENCE = 3;
const RUN_TUPLES = 64;
const BATCH_RUNS = 48;

export type Batch = readonly NumberedTuple[];

export function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[a-z]+|\d+|[?,.]/g) ?? ['.']
  );
}

/** Batches made of runs of one question each, so that a step has few distinct texts to encode. */
export function batchesOf(tuples: Batch, random: Random): Batch[] {
  const byQuestion = groupBy(shuffled(tuples, random), ({ question }) => question);
  const runs = [...byQuestion.values()].flatMap((own) => chunks(own, RUN_TUPLES));
  return chunks(shuffled(runs, random), BATCH_RUNS).map((batch) => batch.flat());
}

/** A number for each choice of each tuple, end to end. */
export function perChoice(
  batch: Batch,
  valueOf: (tuple: NumberedTuple, choice: number, line: number) => number,
): Int32Array {
  const values: number[] = [];
  batch.forEach((tuple, line) =>
    tuple.question.rows.forEach((_, choice) => values.push(valueOf(tuple, choice, line))),
  );
  return Int32Array.from(values);
}

/** The cross-entropy of a sigmoid score for each choice. */
export function pickLoss(tf: Tensorflow, logits: Tensor, batch: Batch): Tensor {
  const isPicked = Float32Array.from(perChoice(batch, ({ picked }, choice) => Number(choice === picked)));
  return tf.mean(tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(isPicked, logits.shape))));
}

export function predictorOf(tf: Tensorflow, logitsOf: (batch: Batch) => Tensor): Predictor {
  return (tuples) => {
    const logits = tf.tidy(() => logitsOf(tuples).dataSync());
    let next = 0;
    return tuples.map(({ question }) => question.rows.map(() => logits[next++]!));
  };
}

/** Returns a function that takes one Adam step down a loss. */
export function stepper({ tf, all }: Variables): (loss: () => Tensor) => void {
  const optimiser = tf.train.adam(RATE);
  return (loss) => void optimiser.minimize(() => loss() as Scalar, false, all);
}

/** Runs epochs until the held-out accuracy stops rising, and goes back to the best. */
export function trainWhileBetter(
  { tf, all }: Variables,
  epoch: () => void,
  predict: Predictor,
  heldOut: Batch,
): Predictor {
  let best = { rate: -1, epoch: 0, values: [] as Tensor[] };
  for (let done = 1; done <= MOST_EPOCHS && done - best.epoch <= PATIENCE; done++) {
    epoch();
    const rate = hitRate(predict, heldOut);
    if (rate <= best.rate) continue;
    tf.dispose(best.values);
    best = { rate, epoch: done, values: all.map((variable) => tf.clone(variable)) };
  }
  all.forEach((variable, index) => variable.assign(best.values[index]!));
  return predict;
}
