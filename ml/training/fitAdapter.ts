import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import { adapterInputs } from '../adapter';
import { sigmoid } from '../numbers';
import type { Scores } from '../scores';

export interface Example {
  scores: Scores;
  /** A moderator's word: 1 for an answer, 0 for a non-answer. */
  truth?: number;
}

/** How hard the weights are held to zero, which is the model as it was. */
const PRIOR = 10;
/**
 * Moderators see the model's doubts and mistakes, not a fair sample. So the replies that they left alone count
 * too, a little, as votes for what the model said.
 */
const UNJUDGED_WEIGHT = 0.3;
const UNJUDGED_A_VERDICT = 5;
const STEPS = 80;
const MOMENTUM = 0.85;

// Without this, the portable back end prints an advertisement for the native one.
tf.env().set('PROD', true);

/** Logistic regression on the hidden layer, added to the model's own log-odds. */
export function fitAdapter(all: Example[]): number[] {
  const judged = all.filter(({ truth }) => truth !== undefined);
  const examples = [
    ...judged,
    ...all.filter(({ truth }) => truth === undefined).slice(0, UNJUDGED_A_VERDICT * judged.length),
  ];
  const column = (valueOf: (example: Example) => number): tf.Tensor =>
    tf.tensor(examples.map(valueOf), [examples.length, 1]);
  return tf.tidy(() => {
    const inputs = tf.tensor(examples.map(({ scores }) => adapterInputs(scores)));
    const offsets = column(({ scores }) => scores.answer);
    const truths = column(({ scores, truth }) => truth ?? sigmoid(scores.answer));
    const weightedInputs = tf.mul(
      inputs,
      column(({ truth }) => (truth === undefined ? UNJUDGED_WEIGHT : 1)),
    );
    // The loss curves by no more than this in any direction, so steps of its inverse cannot overshoot.
    const curvature = tf.sum(tf.mul(inputs, weightedInputs)).dataSync()[0]! / 4 + PRIOR;
    const weights = tf.variable(tf.zeros([inputs.shape[1]!, 1]));
    const optimiser = tf.train.momentum(1 / curvature, MOMENTUM, true);
    for (let step = 0; step < STEPS; step++) {
      tf.tidy(() => {
        // tfjs-core comes without gradients, and this one is a line.
        const errors = tf.sub(tf.sigmoid(tf.add(tf.matMul(inputs, weights), offsets)), truths);
        optimiser.applyGradients({
          [weights.name]: tf.add(tf.matMul(weightedInputs, errors, true), tf.mul(weights, PRIOR)),
        });
      });
    }
    const learned = [...weights.dataSync()];
    optimiser.dispose();
    weights.dispose();
    return learned;
  });
}
