import type { Values } from '../onnxSession';
import type { Random } from '../random';
import { fusedLstm } from '../tools/fusedLstm';
import { gatherRows } from '../tools/gatherRows';
import { GLOVE_DIMENSIONS } from '../tools/glove';
import type { Tensor, Tensorflow } from '../tools/tensorflow';
import { glorot, type UseWeight } from '../training/weights';
import { GAP_WEIGHTS } from './lanes';
import type { Layers } from './network';
import { ANY_WORD, type Vocabulary } from './vocabulary';

const DROPOUT_MASKS = 64;

/** Runs the network on one batch in TensorFlow.js. Dropout is on when `random` is given. */
export class TensorLayers implements Layers<Tensor> {
  constructor(
    private readonly tf: Tensorflow,
    private readonly useWeight: UseWeight,
    private readonly vocabulary: Vocabulary,
    private readonly inputs: Record<string, Values>,
    private readonly random?: Random,
  ) {}

  input(name: string): Tensor {
    const { data, shape } = this.inputs[name]!;
    return this.tf.tensor(data, [...shape]);
  }

  wordVectors(input: string, width: number): Tensor {
    const rows = new Map<number, number>();
    const picks = this.indices(input).map((id) => rows.get(id) ?? rows.set(id, rows.size).size - 1);
    return gatherRows(this.tf, this.vectorsOf(Int32Array.from(rows.keys()), width), picks);
  }

  /** GloVe's vector, projected, plus the word's own. Rare words share one. */
  vectorsOf(ids: Int32Array, width: number): Tensor {
    const { tf, useWeight, vocabulary } = this;
    const glove = new Float32Array(ids.length * GLOVE_DIMENSIONS);
    ids.forEach((id, row) =>
      glove.set(
        vocabulary.glove.subarray(id * GLOVE_DIMENSIONS, (id + 1) * GLOVE_DIMENSIONS),
        row * GLOVE_DIMENSIONS,
      ),
    );
    const projection = useWeight('words.glove', [GLOVE_DIMENSIONS, width], glorot(GLOVE_DIMENSIONS, width));
    const own = useWeight('words.own', [vocabulary.commonCount, width], 0.1);
    return tf.add(
      tf.matMul(tf.tensor(glove, [ids.length, GLOVE_DIMENSIONS]), projection),
      gatherRows(
        tf,
        own,
        ids.map((id) => (id < vocabulary.commonCount ? id : ANY_WORD)),
      ),
    );
  }

  lookUp(name: string, input: string, rows: number, width: number): Tensor {
    return gatherRows(this.tf, this.useWeight(name, [rows, width], 0.05), this.indices(input));
  }

  dense(name: string, x: Tensor, width: number): Tensor {
    const inputs = x.shape[1]!;
    const weights = this.useWeight(`${name}.weights`, [inputs, width], glorot(inputs, width));
    return this.tf.add(this.tf.matMul(x, weights), this.useWeight(`${name}.bias`, [width], 0));
  }

  biLstm(name: string, x: Tensor, level: string, hidden: number): Tensor {
    const { tf, useWeight } = this;
    const width = x.shape[1]!;
    const [steps = 0, lanes = 0] = this.inputs[`${level}Slots`]!.shape;
    const mirrored = (slot: number): number =>
      (steps - 1 - Math.floor(slot / lanes)) * lanes + (slot % lanes);
    const slots = this.indices(`${level}Slots`);
    const places = this.indices(`${level}Places`);
    // Row 0 is a gap: a one in an added first column.
    const gap = tf.tensor(
      Float32Array.from({ length: width + 1 }, (_, column) => Number(column === 0)),
      [1, width + 1],
    );
    const rows = tf.concat([gap, tf.concat([tf.zeros([x.shape[0], 1]), x], 1)]);
    const gapWeights = tf.tensor(gapRow(hidden), [1, 4 * hidden]);
    const read = (direction: string, slotItems: Int32Array, itemSlots: Int32Array): Tensor => {
      const weights = useWeight(
        `${name}.${direction}.weights`,
        [width + hidden, 4 * hidden],
        glorot(width + hidden, 2 * hidden),
      );
      const bias = useWeight(`${name}.${direction}.bias`, [4 * hidden], 0);
      const sequence = tf.reshape(gatherRows(tf, rows, slotItems), [steps, lanes, width + 1]);
      const states = fusedLstm(tf, sequence, tf.concat([gapWeights, weights]), bias);
      return gatherRows(tf, tf.reshape(states, [-1, hidden]), itemSlots);
    };
    return tf.concat(
      [
        read('forward', slots, places),
        read(
          'backward',
          slots.map((_, slot) => slots[mirrored(slot)]!),
          places.map(mirrored),
        ),
      ],
      1,
    );
  }

  maxOver(x: Tensor, spans: string): Tensor {
    const [spanCount = 0, longest = 0] = this.inputs[spans]!.shape;
    const rows = this.indices(spans);
    const width = x.shape[1]!;
    const values = x.dataSync<'float32'>();
    const winners = new Int32Array(spanCount * width);
    const best = new Float32Array(width);
    for (let span = 0; span < spanCount; span++) {
      best.fill(-Infinity);
      for (let row = rows[span * longest]!; row <= rows[(span + 1) * longest - 1]!; row++) {
        for (let column = 0, at = row * width; column < width; column++, at++) {
          if (values[at]! <= best[column]!) continue;
          best[column] = values[at]!;
          winners[span * width + column] = at;
        }
      }
    }
    return this.tf.reshape(gatherRows(this.tf, this.tf.reshape(x, [-1]), winners), [spanCount, width]);
  }

  pick(x: Tensor, rows: string): Tensor {
    return gatherRows(this.tf, this.tf.concat([this.tf.zeros([1, x.shape[1]!]), x]), this.indices(rows));
  }

  relu(x: Tensor): Tensor {
    return this.tf.relu(x);
  }

  add(a: Tensor, b: Tensor): Tensor {
    return this.tf.add(a, b);
  }

  concat(parts: Tensor[]): Tensor {
    return this.tf.concat(parts, 1);
  }

  dropout(x: Tensor, rate: number): Tensor {
    const { tf, random } = this;
    if (!random || rate === 0) return x;
    // Drawing a number for each value would cost more than the LSTM, so rows take one of a few masks.
    const [rows = 0, width = 0] = x.shape;
    const masks = new Float32Array(DROPOUT_MASKS * width).map(() => (random() < rate ? 0 : 1 / (1 - rate)));
    const picks = new Int32Array(rows).map(() => random() * DROPOUT_MASKS);
    return tf.mul(x, tf.gather(tf.tensor(masks, [DROPOUT_MASKS, width]), tf.tensor1d(picks, 'int32')));
  }

  private indices(name: string): Int32Array {
    return this.inputs[name]!.data as Int32Array;
  }
}

/** The weights of the input column that marks a gap. */
export function gapRow(hidden: number): Float32Array {
  return new Float32Array(4 * hidden).map((_, column) => GAP_WEIGHTS[Math.floor(column / hidden)]!);
}
