import type { Variable } from '@tensorflow/tfjs-core';
import { fusedLstm } from '../../tools/fusedLstm';
import { gatherRows } from '../../tools/gatherRows';
import type { Tensor, Tensorflow } from '../../tools/tensorflow';

/** Makes a network's variables, the same for the same seed, and remembers them. */
export class Variables {
  readonly all: Variable[] = [];

  constructor(
    readonly tf: Tensorflow,
    private seed = 1,
  ) {}

  of(start: Tensor): Variable {
    const variable = this.tf.variable(start);
    this.all.push(variable);
    return variable;
  }

  /** Within Glorot's range unless a spread is given. */
  matrix(rows: number, columns: number, spread = Math.sqrt(6 / (rows + columns))): Variable {
    return this.of(this.tf.randomUniform([rows, columns], -spread, spread, 'float32', this.seed++));
  }
}

export class Dense {
  readonly weights: Variable;
  readonly bias: Variable;

  constructor(
    private readonly variables: Variables,
    inputs: number,
    outputs: number,
  ) {
    this.weights = variables.matrix(inputs, outputs);
    this.bias = variables.of(variables.tf.zeros([outputs]));
  }

  apply(x: Tensor): Tensor {
    const { tf } = this.variables;
    return tf.add(tf.matMul(x, this.weights), this.bias);
  }
}

/** The paper's question module, and its choice module: a biLSTM, max-pooling over time and a dense layer. */
export class Tower {
  readonly directions: { weights: Variable; bias: Variable }[];
  readonly dense: Dense;
  private readonly tf: Tensorflow;

  constructor(
    variables: Variables,
    inputs: number,
    private readonly hidden: number,
    outputs: number,
  ) {
    this.tf = variables.tf;
    this.directions = [0, 1].map(() => ({
      weights: variables.matrix(inputs + hidden, 4 * hidden),
      bias: variables.of(this.tf.zeros([4 * hidden])),
    }));
    this.dense = new Dense(variables, 2 * hidden, outputs);
  }

  /** `tokens` has a row for each token of each text, end to end. The result has a row for each text. */
  read(tokens: Tensor, lengths: readonly number[]): Tensor {
    const { tf } = this;
    const steps = Math.max(...lengths);
    const pooled = this.directions.map(({ weights, bias }, isBackward) => {
      // Padding comes last in both directions, where it cannot reach a state that is pooled.
      const rows = new Int32Array(steps * lengths.length);
      let first = 0;
      lengths.forEach((length, text) => {
        for (let step = 0; step < length; step++)
          rows[step * lengths.length + text] = first + (isBackward ? length - 1 - step : step);
        first += length;
      });
      const sequences = tf.reshape(gatherRows(tf, tokens, rows), [steps, lengths.length, -1]);
      return this.maxOverTime(fusedLstm(tf, sequences, weights, bias), lengths);
    });
    return this.dense.apply(tf.concat(pooled, 1));
  }

  private maxOverTime(states: Tensor, lengths: readonly number[]): Tensor {
    const { tf, hidden } = this;
    const values = states.dataSync<'float32'>();
    const stride = lengths.length * hidden;
    const winners = new Int32Array(stride).map((_, unit) => {
      const end = lengths[Math.floor(unit / hidden)]! * stride;
      let best = unit;
      for (let at = unit + stride; at < end; at += stride) if (values[at]! > values[best]!) best = at;
      return best;
    });
    return tf.reshape(gatherRows(tf, tf.reshape(states, [-1]), winners), [-1, hidden]);
  }
}
