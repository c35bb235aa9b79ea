import { quantise } from '../numbers';
import { OnnxGraph } from '../tools/onnxGraph';
import type { Weights } from '../training/weights';
import type { Layers } from './network';
import { gapRow } from './tensorLayers';

/** Records the network, with its trained weights, as an ONNX graph. */
export class OnnxLayers implements Layers<string> {
  readonly graph = new OnnxGraph();

  constructor(
    private readonly weights: Weights,
    /** Every word's finished vector. */
    private readonly wordTable: Float32Array,
  ) {}

  input(name: string): string {
    return this.graph.input(name, 'float32');
  }

  /** The table is most of the model, so it is kept as bytes with a scale for each word. */
  wordVectors(input: string, width: number): string {
    const { graph, wordTable } = this;
    const bytes = new Int8Array(wordTable.length);
    const scales = new Float32Array(wordTable.length / width).map((_, word) => {
      const row = quantise(wordTable.subarray(word * width, (word + 1) * width));
      bytes.set(row.bytes, word * width);
      return row.scale;
    });
    const words = graph.input(input, 'int32');
    const FLOAT = 1;
    return graph.op('Mul', [
      graph.op('Cast', [graph.op('Gather', [graph.constant(bytes, [scales.length, width]), words])], {
        to: FLOAT,
      }),
      graph.op('Gather', [graph.constant(scales, [scales.length, 1]), words]),
    ]);
  }

  lookUp(name: string, input: string): string {
    return this.gather(this.weight(name), input);
  }

  dense(name: string, x: string): string {
    return this.graph.op('Gemm', [x, this.weight(`${name}.weights`), this.weight(`${name}.bias`)]);
  }

  biLstm(name: string, x: string, level: string, hidden: number): string {
    const { graph } = this;
    const sequences = graph.op('Concat', [this.input(`${level}Gaps`), this.pick(x, `${level}Slots`)], {
      axis: 2,
    });
    const states = graph.lstm(
      sequences,
      ['forward', 'backward'].map((direction) => ({
        weights: Float32Array.from([
          ...gapRow(hidden),
          ...this.weights.get(`${name}.${direction}.weights`)!.values,
        ]),
        bias: this.weights.get(`${name}.${direction}.bias`)!.values,
      })),
    );
    const bySlot = graph.op('Reshape', [
      graph.op('Transpose', [states], { perm: [0, 2, 1, 3] }),
      graph.integers([-1, 2 * hidden]),
    ]);
    return this.gather(bySlot, `${level}Places`);
  }

  maxOver(x: string, spans: string): string {
    return this.graph.op('ReduceMax', [this.gather(x, spans)], { axes: [1], keepdims: 0 });
  }

  pick(x: string, rows: string): string {
    return this.gather(this.graph.op('Pad', [x, this.graph.integers([1, 0, 0, 0])]), rows);
  }

  relu(x: string): string {
    return this.graph.op('Relu', [x]);
  }

  add(a: string, b: string): string {
    return this.graph.op('Add', [a, b]);
  }

  concat(parts: string[]): string {
    return this.graph.op('Concat', parts, { axis: 1 });
  }

  dropout(x: string): string {
    return x;
  }

  private gather(x: string, input: string): string {
    return this.graph.op('Gather', [x, this.graph.input(input, 'int32')]);
  }

  private weight(name: string): string {
    const { values, shape } = this.weights.get(name)!;
    return this.graph.constant(values, shape);
  }
}
