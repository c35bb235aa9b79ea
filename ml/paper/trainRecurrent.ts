import type { ScorerData } from '../modelFormat';
import { chunks, range } from '../numbers';
import type { Passage } from '../passage';
import { shuffled, type Random } from '../random';
import { wordIdsOf } from '../reader/inputs';
import { fusedLstm } from '../tools/fusedLstm';
import { gatherRows } from '../tools/gatherRows';
import { OnnxGraph } from '../tools/onnxGraph';
import type { Tensor, Tensorflow } from '../tools/tensorflow';
import { Optimiser } from '../training/optimiser';
import { samplePassage } from '../training/samplePassage';
import { targetOf } from '../training/targets';
import { glorot, weightTensors, type UseWeight, type Weights } from '../training/weights';
import { commonStems, DELIMITERS, sequencesOf, stems, type Reading } from './preprocess';
import { padSequences } from './recurrentScorer';

export interface RecurrentOptions extends Reading {
  cell: 'rnn' | 'lstm';
  /** Called after each iteration, with a way to get the model as it then is. */
  onIteration?: (done: number, total: number, snapshot: () => ScorerData<'recurrent'>) => void;
}

// The paper gives none of these.
const WIDTH = 48;
const BATCH = 64;
const EPOCHS = 3;
const LEAST_ITERATIONS = 200;
const RATES = { rnn: 0.02, lstm: 0.005 };

/** The paper's RNN, or the same model with an LSTM for its recurrence. */
export function trainRecurrent(
  tf: Tensorflow,
  passages: Passage[],
  options: RecurrentOptions,
  random: Random,
): ScorerData<'recurrent'> {
  const { cell, tMax, readsQuestion } = options;
  const samples = passages.flatMap((passage) => {
    const question = readsQuestion ? stems(passage[0]!.text) : [];
    return passage.filter(targetOf).map(({ text }) => [...question, ...stems(text)]);
  });
  const vocabulary = [...DELIMITERS, ...commonStems(samples)];
  const wordIds = wordIdsOf(vocabulary);
  const examples = passages.flatMap((passage) =>
    sequencesOf(passage, wordIds, options).flatMap((ids, index) => {
      const target = targetOf(passage[index]!);
      return target ? { ids, classes: [target.answer, 1 - target.answer] } : [];
    }),
  );
  const epochs = Math.max(EPOCHS, Math.ceil(LEAST_ITERATIONS / Math.ceil(examples.length / BATCH)));
  const batches = range(epochs).flatMap(() => chunks(shuffled(examples, random), BATCH));
  const weights: Weights = new Map();
  const optimiser = new Optimiser(
    tf,
    weights,
    { steps: batches.length, rate: RATES[cell], decay: 0.01 },
    random,
  );
  const logitsOf = (sequences: number[][], useWeight: UseWeight): Tensor => {
    const { words, ends } = padSequences(sequences);
    const vectors = gatherRows(tf, useWeight('L', [vocabulary.length, WIDTH], 0.1), words.data);
    const states = RECURRENCES[cell](tf, useWeight, tf.reshape(vectors, [...words.shape, WIDTH]));
    return tf.matMul(
      gatherRows(tf, tf.reshape(states, [-1, WIDTH]), ends.data),
      useWeight('U', [WIDTH, 2], glorot(WIDTH, 2)),
    );
  };
  const snapshot = (): ScorerData<'recurrent'> => {
    const sample = sequencesOf(samplePassage(), wordIds, options);
    const sampleOutputs = tf.tidy(() => [...logitsOf(sample, weightTensors(tf, weights, random)).dataSync()]);
    return {
      type: 'recurrent',
      vocabulary,
      graph: graphOf(cell, weights),
      sampleOutputs,
      tMax,
      readsQuestion,
    };
  };

  batches.forEach((batch, done) => {
    optimiser.step((useWeight) => {
      const logarithms = tf.logSoftmax(
        logitsOf(
          batch.map(({ ids }) => ids),
          useWeight,
        ),
      );
      return tf.div(
        tf.sum(tf.mul(logarithms, tf.tensor(batch.map(({ classes }) => classes)))),
        -batch.length,
      );
    });
    options.onIteration?.(done + 1, batches.length, snapshot);
  });
  return snapshot();
}

/** From word vectors to states, both [time, batch, width]. */
const RECURRENCES: Record<
  RecurrentOptions['cell'],
  (tf: Tensorflow, useWeight: UseWeight, vectors: Tensor) => Tensor
> = {
  // h(t) = sigmoid(H h(t - 1) + L x(t))
  rnn(tf, useWeight, vectors) {
    const recurrence = useWeight('H', [WIDTH, WIDTH], glorot(WIDTH, WIDTH));
    let state = tf.zeros([vectors.shape[1]!, WIDTH]);
    // The gradient of `unstack` fails on a single step.
    const words = vectors.shape[0] === 1 ? [tf.reshape(vectors, state.shape)] : tf.unstack(vectors);
    return tf.stack(
      words.map((word) => (state = tf.sigmoid(tf.add(tf.matMul(state, recurrence, false, true), word)))),
    );
  },
  lstm(tf, useWeight, vectors) {
    const weights = useWeight('gates', [2 * WIDTH, 4 * WIDTH], glorot(2 * WIDTH, 2 * WIDTH));
    return fusedLstm(tf, vectors, weights, tf.add(useWeight('bias', [4 * WIDTH], 0), tf.tensor(FORGET_BIAS)));
  },
};

/** The forget gate starts open, so that the first words still reach the end of a long response. */
const FORGET_BIAS = new Float32Array(4 * WIDTH).fill(2, WIDTH, 2 * WIDTH);

function graphOf(cell: RecurrentOptions['cell'], weights: Weights): Uint8Array {
  const graph = new OnnxGraph();
  const valuesOf = (name: string): Float32Array => weights.get(name)!.values;
  const constant = (name: string, shape = weights.get(name)!.shape): string =>
    graph.constant(valuesOf(name), shape);
  const vectors = graph.op('Gather', [constant('L'), graph.input('words', 'int32')]);
  const square = [1, WIDTH, WIDTH];
  const identity = new Float32Array(WIDTH * WIDTH).map((_, at) => Number(at % (WIDTH + 1) === 0));
  const states =
    cell === 'rnn'
      ? graph.op('RNN', [vectors, graph.constant(identity, square), constant('H', square)], {
          hidden_size: WIDTH,
          activations: ['Sigmoid'],
        })
      : graph.lstm(vectors, [
          { weights: valuesOf('gates'), bias: valuesOf('bias').map((value, at) => value + FORGET_BIAS[at]!) },
        ]);
  const last = graph.op('Gather', [
    graph.op('Reshape', [states, graph.integers([-1, WIDTH])]),
    graph.input('ends', 'int32'),
  ]);
  return graph.encode({ classes: graph.op('MatMul', [last, constant('U')]) });
}
