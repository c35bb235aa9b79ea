import { CODE, LINE_BREAK, LINK, shortened } from '../../text/tokens';
import { DIMENSIONS, wordVectors } from '../../wordVectors/index';

const MOST_TOKENS = 72;
/** Tokens with no word vector each get an input of their own, and all other unknown ones share the last. */
const MARKS = [CODE, LINK, LINE_BREAK, '?', '.', ',', ':'];
/** The table's vectors have unit length, which would leave an LSTM's gates almost unmoved. */
const WORD_SCALE = 4;

export const INPUT_WIDTH = DIMENSIONS + MARKS.length + 1;

/** One row of `INPUT_WIDTH` for each token, end to end. An empty text is one unknown token. */
export function inputsOf(tokens: string[]): Float32Array {
  const kept = tokens.length > 0 ? shortened(tokens, MOST_TOKENS) : [''];
  const inputs = new Float32Array(kept.length * INPUT_WIDTH);
  kept.forEach((token, position) => {
    const start = position * INPUT_WIDTH;
    const vector = wordVectors().vectorOf(token.replace("'", ''));
    if (vector) for (let at = 0; at < DIMENSIONS; at++) inputs[start + at] = WORD_SCALE * vector[at]!;
    else inputs[start + DIMENSIONS + (MARKS.includes(token) ? MARKS.indexOf(token) : MARKS.length)] = 1;
  });
  return inputs;
}
