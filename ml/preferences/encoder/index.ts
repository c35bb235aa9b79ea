import { readFileSync } from 'node:fs';
import { packagePath } from '#core/paths';
import { openGraph, type RunGraph } from '../../onnxSession';
import { clipped, tokenise } from '../../text/tokens';
import { normalise } from '../../vectors';
import { READING_WIDTH, TEXT_WIDTH } from '../question';
import { styleOf } from '../style';
import { INPUT_WIDTH, inputsOf } from './inputs';

export const ENCODER_FILE = packagePath('ml/preferences/encoder/encoder.onnx');

let graph: Promise<RunGraph> | undefined;

/** A question or an answer as `TEXT_WIDTH` numbers: the frozen biLSTM's reading, of unit length, then the style. */
export async function encodeText(wholeText: string): Promise<Float32Array> {
  const run = await (graph ??= openGraph(readFileSync(ENCODER_FILE)));
  const text = clipped(wholeText);
  const tokens = tokenise(text);
  const data = inputsOf(tokens);
  const { reading } = await run({ tokens: { data, shape: [data.length / INPUT_WIDTH, 1, INPUT_WIDTH] } });
  const vector = new Float32Array(TEXT_WIDTH);
  vector.set(normalise(reading!.data));
  vector.set(styleOf(text, tokens), READING_WIDTH);
  return vector;
}
