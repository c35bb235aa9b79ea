import { mixBits } from '../random';

/** The hash of each run of up to `longest` items. Another `salt` gives other hashes for the same runs. */
export function ngramHashes(items: readonly number[], longest: number, salt: number): number[] {
  const hashes: number[] = [];
  for (let start = 0; start < items.length; start++) {
    let hash = mixBits(salt + 1);
    for (let at = start; at < Math.min(start + longest, items.length); at++) {
      hash = mixBits(Math.imul(hash, 31) + items[at]! + 1);
      hashes.push(hash);
    }
  }
  return hashes;
}
