// Makes the shipped table from GloVe. Usage: npm run build:word-vectors -- THREADS.jsonl.gz...
// The threads only decide which of GloVe's rarer words are kept.
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { readJsonLines } from '#core/jsonLines';
import { loadGlove } from '../tools/glove';
import { addScaled, dotProduct, normalise } from '../vectors';
import { DIMENSIONS, LEVELS, STEP, VECTORS_FILE, WORDS_FILE } from './index';

const TABLE_WORDS = 50_000;
const LEAST_THREADS = 2;
/** The strongest directions tell how common a word is, not what it means (Mu and Viswanath, 2018). */
const DROPPED_DIRECTIONS = 2;
const POWER_ITERATIONS = 30;

const threadSchema = z.object({ title: z.string(), posts: z.array(z.object({ text: z.string() })) });

async function countThreadsByWord(files: readonly string[]): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const file of files) {
    for await (const { title, posts } of readJsonLines(file, threadSchema)) {
      const text = [title, ...posts.map((post) => post.text)].join(' ').toLowerCase();
      for (const word of new Set(text.match(/[a-z]+/g))) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  return counts;
}

function strongestDirection(vectors: readonly Float32Array[]): Float32Array {
  let direction = normalise(new Float32Array(DIMENSIONS).fill(1));
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    const next = new Float32Array(DIMENSIONS);
    for (const vector of vectors) addScaled(next, vector, dotProduct(vector, direction));
    direction = normalise(next);
  }
  return direction;
}

function quantise(vector: Float32Array): Uint8Array {
  const level = (index: number): number =>
    Math.min(LEVELS - 1, Math.max(0, Math.floor(vector[index]! / STEP + LEVELS / 2)));
  return Uint8Array.from(
    { length: DIMENSIONS / 2 },
    (_, byte) => level(2 * byte) + LEVELS * level(2 * byte + 1),
  );
}

const glove = loadGlove();
const counts = await countThreadsByWord(process.argv.slice(2));
const plainWords = glove.words.filter((word) => /^[a-z]+$/.test(word));
const kept = new Set(plainWords.filter((word) => (counts.get(word) ?? 0) >= LEAST_THREADS));
for (const word of plainWords) if (kept.size < TABLE_WORDS) kept.add(word);
const words = plainWords.filter((word) => kept.has(word));

const vectors = words.map((word) => Float32Array.from(glove.vectorOf(word)!));
const mean = new Float32Array(DIMENSIONS);
for (const vector of vectors) addScaled(mean, vector, 1 / vectors.length);
for (const vector of vectors) addScaled(vector, mean, -1);
for (let dropped = 0; dropped < DROPPED_DIRECTIONS; dropped++) {
  const direction = strongestDirection(vectors);
  for (const vector of vectors) addScaled(vector, direction, -dotProduct(vector, direction));
}

writeFileSync(WORDS_FILE, words.join('\n'));
writeFileSync(VECTORS_FILE, Buffer.concat(vectors.map((vector) => quantise(normalise(vector)))));
console.log(`Wrote ${words.length} words.`);
