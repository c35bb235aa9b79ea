import { EigenvalueDecomposition } from 'ml-matrix';
import type { Tensor, Tensorflow } from '#ml/tools/tensorflow';
import { hitRate } from './measure';
import type { Predictor, Training } from './sets';

const MOST_RANK = 48;
const MOST_STEPS = 200;
const PATIENCE = 30;
/** Convergence is proven below 2. The larger step that is usual assumes evenly spread entries, and these are not. */
const STEP = 1.9;

/** Cai, Candès and Shen's matrix completion on the 0-1 matrix of users and choices. */
export function singularValueThresholding(
  tf: Tensorflow,
  { rest, heldOut, userCount, rowCount }: Training,
): Predictor {
  const threshold = Math.sqrt(userCount * rowCount) / 4;
  const dual = new Float32Array(userCount * rowCount);
  let estimate: Float32Array = new Float32Array(dual.length);
  let basis: Tensor = tf.randomNormal([rowCount, MOST_RANK], 0, 1, 'float32', 1);
  const predictorOf =
    (values: Float32Array): Predictor =>
    (tuples) =>
      tuples.map(({ user, question }) => question.rows.map((row) => values[user * rowCount + row]!));

  /** The matrix of few columns with each of its singular values changed. */
  function withSingularValues(matrix: Tensor, change: (value: number) => number): Tensor {
    const gram = tf.matMul(matrix, matrix, true).arraySync() as number[][];
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, {
      assumeSymmetric: true,
    });
    const values = realEigenvalues.map((square) => Math.sqrt(Math.max(square, 1e-6)));
    const vectors = tf.tensor(eigenvectorMatrix.to2DArray());
    const scaled = tf.mul(
      vectors,
      values.map((value) => change(value) / value),
    );
    return tf.matMul(matrix, tf.matMul(scaled, vectors, false, true));
  }

  let best = { rate: 0, step: 0, estimate };
  for (let step = 1; step <= MOST_STEPS && step - best.step <= PATIENCE; step++) {
    for (const { user, question, picked } of rest) {
      question.rows.forEach((row, choice) => {
        const at = user * rowCount + row;
        dual[at]! += STEP * (Number(choice === picked) - estimate[at]!);
      });
    }
    basis = tf.tidy(() => {
      // The leading singular vectors move little in a step, so one round of subspace iteration keeps up with them.
      const matrix = tf.tensor(dual, [userCount, rowCount]);
      const left = withSingularValues(tf.matMul(matrix, basis), () => 1);
      const right = withSingularValues(tf.matMul(matrix, left, true), () => 1);
      const shrunk = withSingularValues(tf.matMul(matrix, right), (value) => Math.max(0, value - threshold));
      estimate = tf.matMul(shrunk, right, false, true).dataSync<'float32'>();
      return right;
    });
    const rate = hitRate(predictorOf(estimate), heldOut);
    if (rate > best.rate) best = { rate, step, estimate };
  }
  return predictorOf(best.estimate);
}
