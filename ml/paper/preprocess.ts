import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import stopword from 'stopword';
import type { Passage } from '../passage';

const STOP_WORDS = new Set(stopword.eng);

/** Stemming is most of these models' time, and a few words make up most text. */
const stemCache = new LRUCache<string, string>({ max: 50_000, memoMethod: (word) => stemmer(word) });

/** Lower case, ASCII only, without punctuation. */
export function plainWords(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/[^a-z0-9\s]/g, '')
      .match(/\S+/g) ?? []
  );
}

/** The paper's preprocessing, up to the removal of rare words. */
export function stems(text: string): string[] {
  return plainWords(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => stemCache.memo(word));
}

/** The first is what an empty response is read as. */
export const DELIMITERS = ['</R>', '<R>', '</Q>', '<Q>'];

/** The paper drops words that are in fewer than 100 of its 22,146 training samples; smaller sets keep that share. */
export function commonStems(samples: string[][]): string[] {
  const counts = new Map<string, number>();
  for (const sample of samples)
    for (const stem of new Set(sample)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const least = Math.min(100, Math.max(2, (100 * samples.length) / 22_146));
  return [...counts].filter(([, count]) => count >= least).map(([stem]) => stem);
}

export interface Reading {
  /** How many tokens are read. */
  tMax: number;
  readsQuestion: boolean;
}

/**
 * The ids that each post of a passage is read as: the first `tMax` words of the response, then `</R>` if there is
 * room. With the question, its own first `tMax` words go in front as `<Q> … </Q> <R>`.
 */
export function sequencesOf(
  passage: Passage,
  wordIds: ReadonlyMap<string, number>,
  { tMax, readsQuestion }: Reading,
): number[][] {
  const idsOf = (words: string[]): number[] => words.flatMap((word) => wordIds.get(word) ?? []);
  const question = readsQuestion
    ? [...idsOf(['<Q>']), ...idsOf(stems(passage[0]!.text)).slice(0, tMax), ...idsOf(['</Q>', '<R>'])]
    : [];
  return passage.map(({ text }) => [...question, ...idsOf([...stems(text), '</R>']).slice(0, tMax)]);
}
