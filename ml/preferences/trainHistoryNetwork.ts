import { chunks } from '../numbers';
import { shuffled, type Random } from '../random';
import type { Catalogue, ListedPick } from './catalogue';
import {
  addNetworkSlopes,
  HIDDEN,
  newHistoryNetwork,
  readHistory,
  shortfallsOf,
  type HistoryNetwork,
} from './historyNetwork';
import { zerosLike } from './matrix';

export const MOST_EPOCHS = 100;
const EPOCHS_BETWEEN_CHECKS = 10;
const PATIENCE_EPOCHS = 30;
const STEPS_PER_EPOCH = 16;
const RATE = 0.006;
const MOMENTUM = 0.9;
const VARIANCE_MOMENTUM = 0.99;
/** The weights that are kept are a running average over about this many epochs. */
const AVERAGED_EPOCHS = 15;
const HELD_OUT_SHARE = 0.04;
const LEAST_HELD_OUT_PICKS = 20;

type Split = Record<'given' | 'asked', ListedPick[]>;

/**
 * Each epoch hides a fresh part of every history and learns to predict it from the rest. Training stops when
 * picks that were held out from the start stop getting likelier. `decay` is AdamW's.
 */
export function trainHistoryNetwork(
  histories: readonly ListedPick[][],
  { catalogue, decay }: { catalogue: Catalogue; decay: number },
  random: Random,
  onEpoch: () => void,
): HistoryNetwork {
  const pickCount = histories.reduce((total, { length }) => total + length, 0);
  const heldOutShare = Math.min(0.2, Math.max(HELD_OUT_SHARE, LEAST_HELD_OUT_PICKS / pickCount));
  const users = histories.map((history) => split(history, heldOutShare, random));
  const network = newHistoryNetwork(catalogue, random);
  const average = structuredClone(network);
  const optimiser = new Adam(network, decay);
  let best = { network: structuredClone(network), loss: lossOf(network, users), epoch: 0 };

  for (let epoch = 1; epoch <= MOST_EPOCHS && epoch - best.epoch <= PATIENCE_EPOCHS; epoch++) {
    for (const batch of chunks(shuffled(users, random), Math.ceil(users.length / STEPS_PER_EPOCH))) {
      for (const { given } of batch) {
        const example = split(given, 0.1 + 0.55 * random(), random);
        if (example.asked.length > 0) addNetworkSlopes(network, optimiser.slopes, example, random);
      }
      optimiser.step(RATE * Math.min(1, 1.5 * (1 - (epoch - 1) / MOST_EPOCHS)));
    }
    moveToward(average, network, Math.max(1 / AVERAGED_EPOCHS, 3 / (epoch + 2)));
    onEpoch();
    if (epoch % EPOCHS_BETWEEN_CHECKS !== 0) continue;
    const loss = lossOf(average, users);
    if (loss < best.loss) best = { network: structuredClone(average), loss, epoch };
  }
  return best.network;
}

function split(picks: readonly ListedPick[], askedShare: number, random: Random): Split {
  const parts: Split = { given: [], asked: [] };
  for (const pick of picks) (random() < askedShare ? parts.asked : parts.given).push(pick);
  return parts;
}

function lossOf(network: HistoryNetwork, users: readonly Split[]): number {
  let loss = 0;
  for (const { given, asked } of users) {
    if (asked.length === 0) continue;
    const impression = readHistory(network, given);
    for (const pick of asked)
      loss -= Math.log(1 - shortfallsOf(network, impression, pick)[pick.picked]! + 1e-9);
  }
  return loss;
}

function rowsOf(network: HistoryNetwork): Float32Array[] {
  return Object.values(network).flat();
}

function moveToward(average: HistoryNetwork, network: HistoryNetwork, share: number): void {
  const targets = rowsOf(network);
  rowsOf(average).forEach((row, index) => {
    const target = targets[index]!;
    for (let at = 0; at < row.length; at++) row[at]! += share * (target[at]! - row[at]!);
  });
}

class Adam {
  readonly slopes: HistoryNetwork;
  private readonly rows: Record<'weights' | 'slopes' | 'means' | 'variances', Float32Array>[];
  private steps = 0;

  constructor(
    network: HistoryNetwork,
    private readonly decay: number,
  ) {
    this.slopes = structuredClone(network);
    const slopeRows = rowsOf(this.slopes);
    this.rows = rowsOf(network).map((weights, index) => {
      const [means, variances] = zerosLike([weights, weights]) as [Float32Array, Float32Array];
      return { weights, slopes: slopeRows[index]!.fill(0), means, variances };
    });
  }

  step(rate: number): void {
    this.steps++;
    const stride = (rate * Math.sqrt(1 - VARIANCE_MOMENTUM ** this.steps)) / (1 - MOMENTUM ** this.steps);
    const kept = 1 - rate * this.decay;
    for (const { weights, slopes, means, variances } of this.rows) {
      for (let at = 0; at < weights.length; at++) {
        const slope = slopes[at]!;
        const mean = (means[at] = MOMENTUM * means[at]! + (1 - MOMENTUM) * slope);
        const variance = (variances[at] =
          VARIANCE_MOMENTUM * variances[at]! + (1 - VARIANCE_MOMENTUM) * slope * slope);
        weights[at] =
          (at === HIDDEN ? 1 : kept) * weights[at]! + (stride * mean) / (Math.sqrt(variance) + 1e-6);
        slopes[at] = 0;
      }
    }
  }
}
