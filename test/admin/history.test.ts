import { expect, it } from 'vitest';
import type { Sample } from '#core/api/health';
import { formatDistance, formatDuration } from '#core/durations';
import { addSample, readHistory } from '#store/health';
import { scratchStore } from '../support/threads';

const START = Date.UTC(2027, 0, 1);
const STEP_MS = 15_000;
const queues = { toFetch: 0, toLabel: 0, toIndex: 0 };
const quiet: Sample = {
  at: START,
  ...queues,
  fetched: 0,
  labelled: 0,
  indexed: 0,
  threads: 0,
  answers: 0,
  workers: 1,
  problems: 0,
};

it('keeps the peak of a queue, the sum of the work and the latest size in a longer step', async () => {
  const store = await scratchStore();
  addSample(store, { ...quiet, toLabel: 900, fetched: 10, threads: 50, problems: 1 });
  addSample(store, { ...quiet, at: START + STEP_MS + 7, toLabel: 3, fetched: 5, threads: 40 });
  expect(readHistory(store, 'hour', START).samples.map(({ at }) => at)).toEqual([START, START + STEP_MS]);
  expect(readHistory(store, 'day', START)).toEqual({
    stepSeconds: 360,
    samples: [{ ...quiet, toLabel: 900, fetched: 15, threads: 40, problems: 1 }],
  });
});

it('stops growing, and leaves out what is older than the span', async () => {
  const store = await scratchStore();
  for (let step = 0; step < 480; step++)
    addSample(store, { ...quiet, at: START + step * STEP_MS, fetched: 1 });
  expect(store.column('SELECT count(*) FROM health_samples GROUP BY span ORDER BY span')).toEqual([
    20, 240, 1,
  ]);
  const aDayOn = START + 27 * 3600_000;
  expect(readHistory(store, 'day', aDayOn).samples).toEqual([]);
  expect(readHistory(store, 'month', aDayOn).samples).toMatchObject([{ fetched: 480 }]);
});

it('says lengths of time in round words', () => {
  expect([1, 60, 90, 150, 3600, 5400, 86_400, 200_000].map(formatDuration).join()).toBe(
    '1 second,1 minute,90 seconds,3 minutes,1 hour,90 minutes,1 day,2 days',
  );
  expect([-2000, -180_000, 7200_000].map((ms) => formatDistance(START + ms, START))).toEqual([
    'just now',
    '3 minutes ago',
    'in 2 hours',
  ]);
});
