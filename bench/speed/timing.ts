/** By nearest rank. */
function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export function p95(values: readonly number[]): number {
  return percentile(values, 0.95);
}

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export async function oneByOne<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

export function repeat<Result>(runs: number, work: (run: number) => Promise<Result>): Promise<Result[]> {
  return oneByOne(Array(runs).keys(), work);
}

/** Every contender runs once before any runs again, so that a slow minute of the machine falls on all of them. */
export async function takeTurns<Name extends string, Result>(
  runs: number,
  contenders: Record<Name, (run: number) => Promise<Result>>,
): Promise<Record<Name, Result[]>> {
  const names = Object.keys(contenders) as Name[];
  const rounds = await repeat(runs, (run) => oneByOne(names, (name) => contenders[name](run)));
  const entries = names.map((name, place) => [name, rounds.map((round) => round[place])]);
  return Object.fromEntries(entries) as Record<Name, Result[]>;
}
