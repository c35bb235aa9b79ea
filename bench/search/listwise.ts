/** One list to be ordered: the signals of each item, and the gain of putting it first. */
export interface List {
  items: number[][];
  gains: number[];
  /** Its share of the loss. */
  share: number;
}

const STEPS = 150;
const RATE = 3;
const MOMENTUM = 0.9;
const DECAY = 0.0005;
/** Draws the weights towards each other, so that one which the lists say little about stays moderate. */
const EVENNESS = 0.005;

/**
 * The weights, none negative, under which a softmax over each list best matches its gains.
 * The loss is smooth and convex, so it fits far less noise than a search on nDCG itself would.
 */
export function fitWeights(lists: readonly List[]): number[] {
  const useful = lists.filter(({ gains }) => gains.some((gain) => gain > 0));
  const shares = useful.reduce((sum, { share }) => sum + share, 0);
  const weights = useful[0]!.items[0]!.map(() => 1);
  const velocity = weights.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const usual = weights.reduce((sum, weight) => sum + weight) / weights.length;
    const slope = weights.map((weight) => -DECAY * weight - EVENNESS * (weight - usual));
    for (const { items, gains, share } of useful) {
      const odds = items.map((item) => Math.exp(scoreOf(item, weights)));
      const [allOdds, allGains] = [odds, gains].map((values) =>
        values.reduce((sum, value) => sum + value),
      ) as [number, number];
      items.forEach((item, index) => {
        const error = (share / shares) * (gains[index]! / allGains - odds[index]! / allOdds);
        for (let signal = 0; signal < item.length; signal++) slope[signal]! += error * item[signal]!;
      });
    }
    slope.forEach((value, signal) => {
      velocity[signal] = MOMENTUM * velocity[signal]! + RATE * value;
      weights[signal] = Math.max(0, weights[signal]! + velocity[signal]);
    });
  }
  return weights;
}

function scoreOf(item: readonly number[], weights: readonly number[]): number {
  let score = 0;
  for (let signal = 0; signal < item.length; signal++) score += item[signal]! * weights[signal]!;
  return score;
}

/** The places of the items, best first. */
export function orderOf(items: readonly number[][], weights: readonly number[]): number[] {
  const scores = items.map((item) => scoreOf(item, weights));
  return [...scores.keys()].sort((a, b) => scores[b]! - scores[a]!);
}
