import { LRUCache } from 'lru-cache';
import type { Question } from '#ml/preferences/question';
import { packVector, unpackQuestion } from '#ml/preferences/threadQuestion';
import { readTextVectors } from '#store/preferences';
import type { Store } from '#store/store';
import { packBallot, textsOf, type Ballot } from './choices';

const CACHED_CHARACTERS = 4_000_000;

/** For the posts that the background work has not reached yet. */
const encoded = new LRUCache<string, Int8Array>({
  maxSize: CACHED_CHARACTERS,
  sizeCalculation: (_vector, text) => text.length + 1,
});

async function encode(text: string): Promise<Int8Array> {
  const { encodeText } = await import('#ml/preferences/encoder/index');
  const vector = packVector(await encodeText(text));
  encoded.set(text, vector);
  return vector;
}

/** Ballots as the model takes them. */
export async function questionsOf(store: Store, ballots: readonly Ballot[]): Promise<Question[]> {
  const texts = ballots.flatMap((ballot) => [...textsOf(ballot)]);
  const vectors = readTextVectors(
    store,
    texts.map(([{ rowId }]) => rowId),
  );
  for (const [{ rowId }, text] of texts)
    if (!vectors.has(rowId)) vectors.set(rowId, encoded.get(text) ?? (await encode(text)));
  return ballots.map((ballot) => unpackQuestion(packBallot(ballot, vectors)));
}
