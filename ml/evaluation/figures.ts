import { mean, range } from '../numbers';
import { seededRandom, type Random } from '../random';
import { MEASURE_TITLES, measuresOf, type MeasureName } from './measures';
import type { ThreadOutcome } from './outcomes';

/** A share from 0 to 1, and its 95% interval. */
export interface Figure {
  value: number;
  low: number;
  high: number;
}

/** A figure that no label bears on is left out. */
export type Figures = Partial<Record<MeasureName, Figure>>;

const RESAMPLES = 1000;

/** Each figure's mean over some groups of threads, with a bootstrap that resamples whole threads within each group. */
export function figuresOf(groups: ThreadOutcome[][], seed = 1, resamples = RESAMPLES): Figures {
  const random = seededRandom(seed);
  const measures = groups.map(measuresOf);
  const names = Object.keys(MEASURE_TITLES) as MeasureName[];
  const measureAll = (counts: Uint32Array[]): number[] =>
    names.map((name) => mean(measures.map((group, at) => group[name](counts[at]!)).filter(Number.isFinite)));
  const values = measureAll(groups.map(({ length }) => new Uint32Array(length).fill(1)));
  const resampled = range(resamples).map(() =>
    measureAll(groups.map(({ length }) => drawCounts(length, random))),
  );
  return Object.fromEntries(
    names.flatMap((name, at) => {
      const value = values[at]!;
      const sorted = resampled
        .map((sample) => sample[at]!)
        .filter(Number.isFinite)
        .sort((a, b) => a - b);
      const quantile = (share: number): number => sorted[Math.floor(share * sorted.length)] ?? value;
      // Resampling inflates a calibration error, so each interval is centred on its figure again.
      const bound = (share: number): number =>
        Math.min(1, Math.max(0, quantile(share) + (value - quantile(0.5))));
      return Number.isFinite(value) ? [[name, { value, low: bound(0.025), high: bound(0.975) }]] : [];
    }),
  );
}

function drawCounts(length: number, random: Random): Uint32Array {
  const counts = new Uint32Array(length);
  for (let draw = 0; draw < length; draw++) counts[Math.floor(random() * length)]!++;
  return counts;
}

export function percent(share: number): string {
  return (100 * share).toFixed(1);
}

export function describeFigures(figures: Figures): string {
  return Object.entries(figures)
    .map(
      ([name, { value, low, high }]) =>
        `  ${MEASURE_TITLES[name as MeasureName].padEnd(30)} ${percent(value).padStart(5)}%  (${percent(low)} to ${percent(high)})`,
    )
    .join('\n');
}
