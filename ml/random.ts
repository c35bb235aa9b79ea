/** Numbers from 0 up to 1, the same for the same seed. */
export type Random = () => number;

/** A counter through `mixBits`. */
export function seededRandom(seed: number): Random {
  let counter = mixBits(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return (mixBits(counter) >>> 0) / 2 ** 32;
  };
}

/** MurmurHash3's finaliser: each bit of the result depends on each bit of the value. */
export function mixBits(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

export function hashText(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193) + 1;
  return mixBits(hash);
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other]!, result[last]!];
  }
  return result;
}
