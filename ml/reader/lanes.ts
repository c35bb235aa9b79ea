import { sum } from '../numbers';
import type { Values } from '../onnxSession';

/**
 * Sequences laid end to end in a few lanes of equal length, so that an LSTM spends nothing on padding. A gap
 * between two sequences shuts the LSTM's gates, so each is read as if it stood alone.
 */
export interface Lanes {
  /** [time, lane]: the item in each slot, counted from 1; 0 in a gap. */
  slots: Values<Int32Array>;
  /** [time, lane, 1]: 1 in a gap. */
  gaps: Values<Float32Array>;
  /** The slot of each item. */
  places: Values<Int32Array>;
}

/** What a gap adds to the input, forget, cell and output gates. */
export const GAP_WEIGHTS = [-100, -100, 0, -100];

export function packLanes(lengths: readonly number[]): Lanes {
  const itemCount = sum(lengths);
  const longest = lengths.reduce((most, length) => Math.max(most, length));
  const ends = new Array<number>(Math.max(1, Math.floor((itemCount + lengths.length) / (longest + 1)))).fill(
    0,
  );
  const places = new Int32Array(itemCount);
  let firstItem = 0;
  const sequences = lengths.map((length) => ({ length, first: (firstItem += length) - length }));
  for (const { length, first } of sequences.sort((a, b) => b.length - a.length)) {
    const lane = ends.indexOf(Math.min(...ends));
    for (let step = 0; step < length; step++)
      places[first + step] = (ends[lane]! + step) * ends.length + lane;
    ends[lane]! += length + 1;
  }
  const shape = [Math.max(...ends) - 1, ends.length] as const;
  const slots = new Int32Array(shape[0] * shape[1]);
  const gaps = new Float32Array(slots.length).fill(1);
  places.forEach((slot, item) => {
    slots[slot] = item + 1;
    gaps[slot] = 0;
  });
  return {
    slots: { data: slots, shape },
    gaps: { data: gaps, shape: [...shape, 1] },
    places: { data: places, shape: [itemCount] },
  };
}
