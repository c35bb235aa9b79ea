import { KINDS } from '#core/thread';
import { FEATURE_COUNT, MARK_COMBINATIONS, RELATIONS } from './inputs';

/**
 * The operations that the network is made of, on matrices with a row for each token or post. TensorFlow.js runs
 * them to train and ONNX records them to serve, so the two cannot drift apart. Inputs go by `batchInputs`'s names.
 */
export interface Layers<Matrix> {
  input(name: string, width: number): Matrix;
  wordVectors(input: string, width: number): Matrix;
  lookUp(name: string, input: string, rows: number, width: number): Matrix;
  dense(name: string, x: Matrix, width: number): Matrix;
  /** Reads each sequence of a level forward and backward. */
  biLstm(name: string, x: Matrix, level: 'token' | 'post', hidden: number): Matrix;
  /** The greatest value of each column within each span of rows. */
  maxOver(x: Matrix, spans: string): Matrix;
  /** The rows that an input names, counted from 1; zeros for 0. */
  pick(x: Matrix, rows: string): Matrix;
  relu(x: Matrix): Matrix;
  add(a: Matrix, b: Matrix): Matrix;
  concat(parts: Matrix[]): Matrix;
  dropout(x: Matrix, rate: number): Matrix;
}

/** With the column that marks a gap, a round 64. */
export const WORD_WIDTH = 63;
const READER_WIDTH = 64;
const POST_WIDTH = 96;
const THREAD_WIDTH = 48;
const SUMMARY_WIDTH = 64;

/** Each token in the light of its post. */
function readTokens<Matrix>(layers: Layers<Matrix>): Matrix {
  const words = layers.add(
    layers.wordVectors('words', WORD_WIDTH),
    layers.lookUp('marks', 'marks', MARK_COMBINATIONS, WORD_WIDTH),
  );
  return layers.biLstm('reader', layers.dropout(words, 0.2), 'token', READER_WIDTH);
}

/** A row for each post. */
export interface Reading<Matrix> {
  summary: Matrix;
  /** A logit for each kind. */
  kinds: Matrix;
  /** These two are for training only. */
  kindsAlone: Matrix;
  confirms: Matrix;
}

/** Each post in the light of its thread. */
export function readPosts<Matrix>(layers: Layers<Matrix>): Reading<Matrix> {
  const text = layers.dropout(layers.maxOver(readTokens(layers), 'spans'), 0.2);
  const post = layers.relu(
    layers.dense('post', layers.concat([text, layers.input('features', FEATURE_COUNT)]), POST_WIDTH),
  );
  const dropped = layers.dropout(post, 0.1);
  const related = Object.keys(RELATIONS).map((relation) => layers.pick(dropped, relation));
  const context = layers.biLstm('thread', layers.concat([dropped, ...related]), 'post', THREAD_WIDTH);
  const summary = layers.relu(
    layers.dense('summary', layers.dropout(layers.concat([post, context]), 0.2), SUMMARY_WIDTH),
  );
  return {
    summary,
    kinds: layers.dense('kinds', summary, KINDS.length),
    confirms: layers.dense('confirms', dropped, 2),
    kindsAlone: layers.dense('kindsAlone', dropped, KINDS.length),
  };
}
