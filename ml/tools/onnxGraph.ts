import onnxProto from 'onnx-proto';

const { onnx } = onnxProto;
const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

type Values = Float32Array | Int32Array | Int8Array | BigInt64Array;
type Attributes = Record<string, number | string | number[] | string[]>;

/** One direction's weights, laid out as `fusedLstm` takes them. */
export interface LstmWeights {
  weights: Float32Array;
  bias: Float32Array;
}

/** Where each of ONNX's gates (input, output, forget, cell) stands in TensorFlow's order. */
const TENSORFLOW_GATES = [0, 3, 1, 2];

/** Writes an ONNX model. Values are known by the names that its methods return. */
export class OnnxGraph {
  private readonly graph = onnx.GraphProto.create({ name: 'unbury' });
  private valueCount = 0;

  /** An input of any shape. */
  input(name: string, type: 'float32' | 'int32'): string {
    const elemType = type === 'float32' ? DataType.FLOAT : DataType.INT32;
    this.graph.input.push({ name, type: { tensorType: { elemType } } });
    return name;
  }

  constant(values: Values, dims: number[] = [values.length]): string {
    const name = this.newName();
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.graph.initializer.push({ name, dims, dataType: dataTypeOf(values), rawData });
    return name;
  }

  /** A shape or a list of axes, which ONNX takes as int64. */
  integers(values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** Adds an operator of opset 17 and names its first result. Numbers in attributes are integers. */
  op(opType: string, input: string[], attributes: Attributes = {}): string {
    const name = this.newName();
    const attribute = Object.entries(attributes).map(([key, value]) => ({
      name: key,
      ...attributeOf(value),
    }));
    this.graph.node.push({ opType, input, output: [name], attribute });
    return name;
  }

  /** From [time, batch, features] to [time, directions, batch, hidden]. A second direction reads backward. */
  lstm(x: string, directions: LstmWeights[]): string {
    const hidden = directions[0]!.bias.length / 4;
    const features = directions[0]!.weights.length / (4 * hidden) - hidden;
    const columns = TENSORFLOW_GATES.flatMap((gate) =>
      Array.from({ length: hidden }, (_, unit) => gate * hidden + unit),
    );
    const transposed = (firstRow: number, rows: number): string => {
      const values = directions.flatMap(({ weights }) =>
        columns.flatMap((column) =>
          Array.from({ length: rows }, (_, row) => weights[(firstRow + row) * 4 * hidden + column]!),
        ),
      );
      return this.constant(Float32Array.from(values), [directions.length, 4 * hidden, rows]);
    };
    // ONNX has a second bias, for the recurrence.
    const biases = directions.flatMap(({ bias }) => [
      ...columns.map((column) => bias[column]!),
      ...columns.map(() => 0),
    ]);
    return this.op(
      'LSTM',
      [
        x,
        transposed(0, features),
        transposed(features, hidden),
        this.constant(Float32Array.from(biases), [directions.length, 8 * hidden]),
      ],
      { hidden_size: hidden, direction: directions.length === 2 ? 'bidirectional' : 'forward' },
    );
  }

  /** The finished model, given its float outputs by name. */
  encode(outputs: Record<string, string>): Uint8Array {
    for (const [name, value] of Object.entries(outputs)) {
      this.graph.node.push({ opType: 'Identity', input: [value], output: [name] });
      this.graph.output.push({ name, type: { tensorType: { elemType: DataType.FLOAT } } });
    }
    return onnx.ModelProto.encode({
      irVersion: 8,
      opsetImport: [{ version: 17 }],
      graph: this.graph,
    }).finish();
  }

  private newName(): string {
    return `v${this.valueCount++}`;
  }
}

function dataTypeOf(values: Values): number {
  if (values instanceof Float32Array) return DataType.FLOAT;
  if (values instanceof Int32Array) return DataType.INT32;
  return values instanceof Int8Array ? DataType.INT8 : DataType.INT64;
}

function attributeOf(value: Attributes[string]): onnxProto.onnx.IAttributeProto {
  if (typeof value === 'number') return { type: AttributeType.INT, i: value };
  if (typeof value === 'string') return { type: AttributeType.STRING, s: Buffer.from(value) };
  if (value.every((item) => typeof item === 'number')) return { type: AttributeType.INTS, ints: value };
  return { type: AttributeType.STRINGS, strings: value.map((item) => Buffer.from(item)) };
}
