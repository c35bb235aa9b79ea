import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { createLog } from '#core/log';
import { Scheduler } from '#workers/scheduler';

const FULL_BATCH = 3;

async function gatheringStage() {
  const due = ['first'];
  const batches: string[][] = [];
  const take = (_now: number, mayGather?: boolean) =>
    due.length >= (mayGather ? FULL_BATCH : 1)
      ? async () => void batches.push(await Promise.resolve(due.splice(0)))
      : undefined;
  const scheduler = new Scheduler(
    [{ name: 'batches', concurrency: 1, take }],
    createLog({ logLevel: 'silent' }),
  );
  await vi.advanceTimersByTimeAsync(10);
  expect(batches).toEqual([['first']]);
  return { due, batches, scheduler };
}

describe('a stage that gathers its work', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  it('takes a trickle together, within about a second', async () => {
    const { due, batches } = await gatheringStage();
    due.push('a');
    await vi.advanceTimersByTimeAsync(500);
    due.push('b');
    await vi.advanceTimersByTimeAsync(800);
    expect(batches).toEqual([['first'], ['a', 'b']]);
  });

  it('does not hold back a full batch', async () => {
    const { due, batches } = await gatheringStage();
    due.push('a', 'b', 'c');
    await vi.advanceTimersByTimeAsync(250);
    expect(batches).toHaveLength(2);
  });

  it('does not hold back what somebody waits for', async () => {
    const { due, batches, scheduler } = await gatheringStage();
    due.push('a');
    scheduler.wake();
    await vi.advanceTimersByTimeAsync(10);
    expect(batches).toEqual([['first'], ['a']]);
  });
});
