export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function logSumExp(logits: readonly number[]): number {
  const largest = Math.max(...logits);
  return largest + Math.log(sum(logits.map((logit) => Math.exp(logit - largest))));
}

export function softmax(logits: readonly number[]): number[] {
  const total = logSumExp(logits);
  return logits.map((logit) => Math.exp(logit - total));
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return range(Math.ceil(items.length / size)).map((chunk) => items.slice(chunk * size, (chunk + 1) * size));
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The values as bytes that `scale` multiplies back. */
export function quantise(values: Float32Array): { bytes: Int8Array; scale: number } {
  const scale = values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1e-9) / 127;
  return { bytes: Int8Array.from(values, (value) => Math.round(value / scale)), scale };
}
