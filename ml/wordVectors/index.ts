import { readFileSync } from 'node:fs';
import { packagePath } from '#core/paths';

export const DIMENSIONS = 100;
export const WORDS_FILE = packagePath('ml/wordVectors/table/words.txt');
export const VECTORS_FILE = packagePath('ml/wordVectors/table/vectors.bin');

/** A component takes four bits: one of 16 even steps, as wide as loses least of a normally distributed value. */
export const LEVELS = 16;
export const STEP = 0.335 / Math.sqrt(DIMENSIONS);
const BYTES_PER_WORD = DIMENSIONS / 2;

export interface WordVectors {
  /** Lower-case letters only, the commonest first. */
  words: readonly string[];
  /** Its place in `words`. */
  rankOf(word: string): number | undefined;
  /** Of about unit length, so that a dot product is a cosine. */
  vectorOf(word: string): Float32Array | undefined;
}

let table: WordVectors | undefined;

/** The shipped table: GloVe, centred, pruned and quantised by `npm run build:word-vectors`. */
export function wordVectors(): WordVectors {
  return (table ??= load());
}

function load(): WordVectors {
  const words = readFileSync(WORDS_FILE, 'latin1').split('\n');
  const bytes = readFileSync(VECTORS_FILE);
  const rows = new Map<string, number>();
  words.forEach((word, row) => rows.set(word, row));
  const unpacked = new Map<number, Float32Array>();

  function unpack(row: number): Float32Array {
    const vector = new Float32Array(DIMENSIONS);
    for (let index = 0; index < DIMENSIONS; index++) {
      const level = (bytes[row * BYTES_PER_WORD + (index >> 1)]! >> (4 * (index & 1))) % LEVELS;
      vector[index] = (level - (LEVELS - 1) / 2) * STEP;
    }
    unpacked.set(row, vector);
    return vector;
  }

  return {
    words,
    rankOf: (word) => rows.get(word),
    vectorOf(word) {
      const row = rows.get(word);
      return row === undefined ? undefined : (unpacked.get(row) ?? unpack(row));
    },
  };
}
