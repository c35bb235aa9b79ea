import { nativeBackend, runOp, type Tensor, type Tensorflow } from './tensorflow';

/** `tf.gather` along the first axis, with a gradient that is one native op where tfjs's own takes a loop. */
export function gatherRows(tf: Tensorflow, table: Tensor, rows: Int32Array): Tensor {
  const { binding } = nativeBackend(tf);
  const indices = tf.tensor1d(rows, 'int32');
  const attributes = [
    { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT },
    { name: 'Tindices', type: binding.TF_ATTR_TYPE, value: binding.TF_INT32 },
    { name: 'Tnumsegments', type: binding.TF_ATTR_TYPE, value: binding.TF_INT32 },
  ];
  return tf.customGrad(() => ({
    value: tf.gather(table, indices),
    gradFunc: (gradient: Tensor) =>
      runOp(
        tf,
        'UnsortedSegmentSum',
        attributes,
        [gradient, tf.tensor1d(rows, 'int32'), tf.scalar(table.shape[0], 'int32')],
        1,
      ),
  }))(table);
}
