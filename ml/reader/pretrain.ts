import { chunks, range } from '../numbers';
import type { Passage } from '../passage';
import { shuffled } from '../random';
import { gatherRows } from '../tools/gatherRows';
import { nativeBackend, runOp, type Tensor, type Tensorflow } from '../tools/tensorflow';
import { Optimiser } from '../training/optimiser';
import type { Weights } from '../training/weights';
import type { Workshop } from './fit';
import { batchInputs, encodePassage, wordIdsOf } from './inputs';
import { READER_WIDTH, readTokens } from './network';
import { TensorLayers } from './tensorLayers';
import { X } from '../x';

const PASSAGES_A_STEP = 16;
/** Only the commonest words are guessed: they carry a reply's stance, the rest its subject. */
const GUESSED_WORDS = X('G', 1000);
const GUESSES_A_STEP = X('GS', 2048);

/** Teaches the reader forum English without labels: from the words on either side, it guesses the one between. */
export function pretrain(
  { tf, vocabulary, random }: Workshop,
  passages: Passage[],
  epochs: number,
  onStep: (share: number, loss: number) => void,
): Weights {
  const weights: Weights = new Map();
  const wordIds = wordIdsOf(vocabulary.words);
  const encoded = passages.map((passage) => encodePassage(passage, wordIds));
  const batches = range(epochs).flatMap(() => chunks(shuffled(encoded, random), PASSAGES_A_STEP));
  const optimiser = new Optimiser(
    tf,
    weights,
    { steps: batches.length, rate: X('plr', 0.006), decay: 0.02 },
    random,
  );
  batches.forEach((batch, step) => {
    const inputs = batchInputs(batch);
    const words = inputs.words!.data;
    // Row 0 stands for the edge of a post, and token n is row n + 1.
    const starts = new Set<number>();
    let token = 0;
    for (const post of batch.flat()) starts.add((token += post.words.length));
    const asked = new Int32Array(GUESSES_A_STEP).map(() => random() * words.length);
    inputs.before = { data: asked.map((at) => (starts.has(at) ? 0 : at)), shape: [asked.length] };
    inputs.after = { data: asked.map((at) => (starts.has(at + 1) ? 0 : at + 2)), shape: [asked.length] };
    const answers = asked.map((at) => (words[at]! < GUESSED_WORDS ? words[at]! : 0));
    const loss = optimiser.step((useWeight) => {
      const layers = new TensorLayers(tf, useWeight, vocabulary, inputs);
      const [forward, backward] = tf.split(readTokens(layers), 2, 1) as [Tensor, Tensor];
      const guess = (name: string, x: Tensor): Tensor =>
        crossEntropy(tf, layers.dense(name, x, GUESSED_WORDS), answers);
      return tf.add(
        guess('next', layers.pick(forward, 'before')),
        guess('previous', layers.pick(backward, 'after')),
      );
    });
    onStep((step + 1) / batches.length, loss);
  });
  return weights;
}

function crossEntropy(tf: Tensorflow, scores: Tensor, answers: Int32Array): Tensor {
  const { binding } = nativeBackend(tf);
  const attributes = [
    { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT },
    { name: 'Tlabels', type: binding.TF_ATTR_TYPE, value: binding.TF_INT32 },
  ];
  return tf.customGrad((_, save) => {
    const [losses, slopes] = runOp(
      tf,
      'SparseSoftmaxCrossEntropyWithLogits',
      attributes,
      [scores, tf.tensor1d(answers, 'int32')],
      2,
    );
    (save as (t: Tensor[]) => void)([slopes!]);
    return {
      value: tf.mean(losses!),
      gradFunc: (dy: Tensor, saved: Tensor[]) => tf.mul(saved[0]!, tf.div(dy, answers.length)),
    };
  })(scores);
}
