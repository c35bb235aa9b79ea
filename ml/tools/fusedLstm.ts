import type { GradSaveFunc } from '@tensorflow/tfjs-core';
import { nativeBackend, runOp, type Tensor, type Tensorflow } from './tensorflow';

/**
 * An LSTM from a zero state in one native op, some 15 times faster to train than tfjs's layer.
 * `x` is [time, batch, features], `weights` [features + hidden, 4 * hidden] and `bias` [4 * hidden], with the
 * gates in the order input, forget, cell, output. The result is [time, batch, hidden].
 */
export function fusedLstm(tf: Tensorflow, x: Tensor, weights: Tensor, bias: Tensor): Tensor {
  const { binding } = nativeBackend(tf);
  const [steps = 0, batch = 0] = x.shape;
  const hidden = bias.size / 4;
  const attributes = [
    { name: 'use_peephole', type: binding.TF_ATTR_BOOL, value: false },
    { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT },
  ];
  const noClipping = { name: 'cell_clip', type: binding.TF_ATTR_FLOAT, value: -1 };

  const lstm = tf.customGrad((...operands) => {
    const state = tf.zeros([batch, hidden]);
    const peephole = tf.zeros([hidden]);
    const inputs = [x, state, state, weights, peephole, peephole, peephole, bias];
    const outputs = withInt64(tf, steps, (length) =>
      runOp(tf, 'BlockLSTMV2', [noClipping, ...attributes], [length, ...inputs], 7),
    );
    (operands.at(-1) as GradSaveFunc)([...inputs, ...outputs]);
    return {
      value: outputs[6]!,
      gradFunc: (outputGradient: Tensor, saved: Tensor[]) => {
        const gradients = withInt64(tf, steps, (length) =>
          runOp(
            tf,
            'BlockLSTMGradV2',
            attributes,
            [length, ...saved, tf.zerosLike(outputGradient), outputGradient],
            8,
          ),
        );
        return [gradients[0]!, gradients[3]!, gradients[7]!];
      },
    };
  });
  return lstm(x, weights, bias);
}

/** tfjs has no int64, so such a tensor lives in the binding alone. */
function withInt64<Result>(tf: Tensorflow, value: number, use: (id: number) => Result): Result {
  const backend = nativeBackend(tf);
  const { binding } = backend;
  const attributes = [
    { name: 'SrcT', type: binding.TF_ATTR_TYPE, value: binding.TF_INT32 },
    { name: 'DstT', type: binding.TF_ATTR_TYPE, value: binding.TF_INT64 },
  ];
  const { id } = binding.executeOp(
    'Cast',
    attributes,
    backend.getInputTensorIds([tf.scalar(value, 'int32')]),
    1,
  )[0]!;
  try {
    return use(id);
  } finally {
    binding.deleteTensor(id);
  }
}
