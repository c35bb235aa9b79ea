import type { Thread } from '#core/thread';
import { sum } from '#ml/numbers';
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
 * The shipped network built of tfjs layers, with random weights, which cost the same. It skips the phrase model, the
 * language check and masking. Its sequences are padded to the longest of their batch, as is usual, or packed as ours are.
 */
export function layersLabeller(
  tf: Tensorflow,
  vocabulary: readonly string[],
  isPacked: boolean,
): (threads: Thread[]) => void {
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
    const inputs = batchInputs(encoded);
    if (!isPacked) {
      Object.assign(
        inputs,
        padded(
          'token',
          encoded.flat().map(({ words }) => words.length),
        ),
      );
      Object.assign(
        inputs,
        padded(
          'post',
          encoded.map(({ length }) => length),
        ),
      );
    }
    tf.tidy(() => void readPosts(layersOver(inputs)).kinds.dataSync());
  };
}

/** The inputs of one level with a lane for each sequence. */
function padded(level: string, lengths: readonly number[]): Record<string, Values> {
  const shape = [Math.max(...lengths), lengths.length] as const;
  const slots = new Int32Array(shape[0] * shape[1]);
  const places = new Int32Array(sum(lengths));
  let item = 0;
  lengths.forEach((length, lane) => {
    for (let step = 0; step < length; step++) {
      places[item] = step * lengths.length + lane;
      slots[step * lengths.length + lane] = ++item;
    }
  });
  return {
    [`${level}Slots`]: { data: slots, shape },
    [`${level}Gaps`]: { data: new Float32Array(slots.length), shape: [...shape, 1] },
    [`${level}Places`]: { data: places, shape: [places.length] },
  };
}
