import type { Thread } from '#core/thread';
import type { Values } from '#ml/onnxSession';
import { passagesOf } from '#ml/passage';
import { batchInputs, encodePassage, wordIdsOf } from '#ml/reader/inputs';
import { readPosts, type Layers } from '#ml/reader/network';
import type { Tensor, Tensorflow } from '#ml/tools/tensorflow';

/** The little of `tf.layers` that is used here, since its own types come only with the training tools. */
interface Layer {
  apply(x: Tensor): Tensor;
}
type LayerMakers = Record<'embedding' | 'dense' | 'lstm' | 'bidirectional', (config: object) => Layer>;

/**
 * The shipped network built of tfjs layers. Its weights are random, which costs the same. It gets our inputs, with
 * the posts packed into lanes so that it wastes nothing on padding, and skips the phrase model and the language check.
 */
export function layersLabeller(tf: Tensorflow, vocabulary: readonly string[]): (threads: Thread[]) => void {
  const make = (tf as unknown as { layers: LayerMakers }).layers;
  const wordIds = wordIdsOf(vocabulary);
  const made = new Map<string, Layer>();

  function apply(name: string, x: Tensor, create: () => Layer): Tensor {
    if (!made.has(name)) made.set(name, create());
    return made.get(name)!.apply(x);
  }

  function layersOver(inputs: Record<string, Values>): Layers<Tensor> {
    const input = (name: string): Tensor => tf.tensor(inputs[name]!.data, [...inputs[name]!.shape]);
    const lookUp = (name: string, ids: string, inputDim: number, outputDim: number): Tensor =>
      apply(name, input(ids), () => make.embedding({ inputDim, outputDim }));
    const pick = (x: Tensor, rows: string): Tensor =>
      tf.gather(tf.concat([tf.zeros([1, x.shape[1]!]), x]), input(rows));
    return {
      input,
      lookUp,
      pick,
      wordVectors: (ids, width) => lookUp('words', ids, vocabulary.length, width),
      dense: (name, x, units) => apply(name, x, () => make.dense({ units })),
      biLstm(name, x, level, units) {
        const lanes = tf.transpose(
          tf.concat([input(`${level}Gaps`), pick(x, `${level}Slots`)], 2),
          [1, 0, 2],
        );
        const config = {
          units,
          returnSequences: true,
          recurrentActivation: 'sigmoid',
          recurrentInitializer: 'glorotUniform',
        };
        const states = apply(name, lanes, () => make.bidirectional({ layer: make.lstm(config) }));
        return tf.gather(
          tf.reshape(tf.transpose(states, [1, 0, 2]), [-1, 2 * units]),
          input(`${level}Places`),
        );
      },
      maxOver: (x, spans) => tf.max(tf.gather(x, input(spans)), 1),
      relu: (x) => tf.relu(x),
      add: (a, b) => tf.add(a, b),
      concat: (parts) => tf.concat(parts, 1),
      dropout: (x) => x,
    };
  }

  return (threads) => {
    const encoded = threads.flatMap(passagesOf).map((passage) => encodePassage(passage, wordIds));
    tf.tidy(() => void readPosts(layersOver(batchInputs(encoded))).kinds.dataSync());
  };
}
