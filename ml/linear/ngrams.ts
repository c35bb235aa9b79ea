import { mixBits } from '../random';

/** Every run of up to `longest` of the items. Another `salt` gives other hashes for the same runs. */
export type Ngrams = readonly [items: readonly number[], longest: number, salt: number];

/** The hash of each run, once, in the order met. A `Set` of them would take a fifth of all labelling time. */
export function ngramHashes(groups: readonly Ngrams[]): Int32Array {
  const most = groups.reduce((total, [items, longest]) => total + items.length * longest, 0);
  const hashes = new Int32Array(most);
  // An open hash table, at most half full, of places in `hashes` counted from 1.
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * most + 1)));
  const mask = table.length - 1;
  let count = 0;
  for (const [items, longest, salt] of groups) {
    const seed = mixBits(salt + 1);
    for (let start = 0; start < items.length; start++) {
      const end = Math.min(start + longest, items.length);
      for (let at = start, hash = seed; at < end; at++) {
        hash = mixBits(Math.imul(hash, 31) + items[at]! + 1);
        let slot = hash & mask;
        while (table[slot] !== 0 && hashes[table[slot]! - 1] !== hash) slot = (slot + 1) & mask;
        if (table[slot] !== 0) continue;
        hashes[count] = hash;
        table[slot] = ++count;
      }
    }
  }
  return hashes.subarray(0, count);
}
