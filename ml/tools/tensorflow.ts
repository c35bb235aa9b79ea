import { createRequire } from 'node:module';
import util from 'node:util';
import type * as tfjs from '@tensorflow/tfjs-core';
import { requireTrainingTools, trainingPath } from './trainingPackages';

export type Tensorflow = typeof tfjs;
export type Tensor = tfjs.Tensor;

export interface OpAttribute {
  name: string;
  type: number;
  value: number | boolean;
}

/** The parts of tfjs-node's back end that reach TensorFlow's own ops. */
export interface NativeBackend {
  binding: Record<`TF_${'FLOAT' | 'INT32' | 'INT64' | `ATTR_${'TYPE' | 'FLOAT' | 'BOOL'}`}`, number> & {
    executeOp(name: string, attributes: OpAttribute[], inputIds: number[], outputs: number): { id: number }[];
    deleteTensor(id: number): void;
  };
  getInputTensorIds(tensors: Tensor[]): number[];
  createOutputTensor(output: { id: number }): Tensor;
}

/**
 * Loads tfjs-node, after `restartForTensorflow`. The thread count holds for the whole process and only the
 * first call sets it; 0 is all cores.
 */
export function loadTensorflow(threads = 0): Tensorflow {
  requireTrainingTools();
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
  process.env.TF_NUM_INTEROP_THREADS ??= '1';
  // tfjs-node still calls these, which Node 23 removed.
  Object.assign(util, {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  });
  return createRequire(trainingPath('package.json'))('@tensorflow/tfjs-node') as Tensorflow;
}

export function nativeBackend(tf: Tensorflow): NativeBackend {
  return tf.backend() as unknown as NativeBackend;
}

/** Runs one of TensorFlow's ops. An input given as a number is the id of a tensor that only the binding holds. */
export function runOp(
  tf: Tensorflow,
  name: string,
  attributes: OpAttribute[],
  inputs: (Tensor | number)[],
  outputs: number,
): Tensor[] {
  const backend = nativeBackend(tf);
  const ids = inputs.flatMap((input) =>
    typeof input === 'number' ? input : backend.getInputTensorIds([input]),
  );
  return backend.binding
    .executeOp(name, attributes, ids, outputs)
    .map((output) => backend.createOutputTensor(output));
}
