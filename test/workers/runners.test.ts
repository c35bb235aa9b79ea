import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { BullRunner } from '#workers/runners/bullRunner';
import type { JobRunner } from '#workers/runners/runner';
import { ThreadRunner } from '#workers/runners/threadRunner';
import { describeNeeding } from '../support/needs';
import { startValkey } from '../support/processes';
import { threadOf } from '../support/threads';
import { startWorker } from '../support/topologies';

const model = await readModel();
const threadWith = (replies: number) =>
  threadOf('Fan is loud', [
    'ann: Why is my fan so loud?',
    ...Array.from(
      { length: replies },
      (_, index) => `user${index}: Try cleaning it with air, 风 "${index}".`,
    ),
  ]);
const label = (runner: JobRunner, replies = 1) =>
  runner.run('label', { model: { base: model.version }, threads: [threadWith(replies)] }, [model]);

function closedAfterTest<Runner extends JobRunner>(runner: Runner) {
  onTestFinished(() => runner.close());
  return runner;
}

function runnerContract(open: () => Promise<JobRunner>) {
  it('returns what the job computes, from the blob that came with it', async () => {
    const expected = await (await loadClassifier(model.bytes)).label([threadWith(3)]);
    expect(await label(await open(), 3)).toEqual(expected);
  });

  it('gives each of many jobs its own result', async () => {
    const runner = await open();
    const sizes = Array.from({ length: 25 }, (_, index) => index + 1);
    const results = await Promise.all(sizes.map((size) => label(runner, size)));
    expect(results.map(([thread]) => thread?.replies.length)).toEqual(sizes);
    expect(await runner.health()).toMatchObject({ outstanding: 0 });
  });

  it('passes on a job’s error with its code, and goes on working', async () => {
    const runner = await open();
    const broken = { version: 'broken', bytes: new TextEncoder().encode('no model') };
    const failing = runner.run('label', { model: { base: broken.version }, threads: [threadWith(1)] }, [
      broken,
    ]);
    await expect(failing).rejects.toMatchObject({ name: 'UnburyError', code: 'invalid' });
    expect(await label(runner)).toHaveLength(1);
  });

  it('ends every outstanding job when it closes, and takes no more', async () => {
    const runner = await open();
    const jobs = Promise.allSettled(Array.from({ length: 20 }, () => label(runner, 200)));
    await runner.close();
    expect((await jobs).at(-1)?.status).toBe('rejected');
    await expect(label(runner)).rejects.toThrow('closed');
  });
}

describe('the thread runner', () => {
  runnerContract(() => Promise.resolve(closedAfterTest(new ThreadRunner())));
});

describeNeeding(['valkey'], 'the BullMQ runner', () => {
  let valkey: Awaited<ReturnType<typeof startValkey>>;
  const open = async () => closedAfterTest(await BullRunner.connect(valkey.url, randomUUID()));
  const newWorker = () => startWorker({ REDIS_URL: valkey.url });
  const withRedis = async <Result>(use: (redis: Redis) => Promise<Result>) => {
    const redis = new Redis(valkey.url);
    return use(redis).finally(() => redis.disconnect());
  };
  const queuedJobs = () => withRedis((redis) => redis.keys('unbury:model:*-*-*'));
  beforeAll(async () => void (valkey = await startValkey()));
  afterAll(() => valkey.stop());

  describe('with a worker', () => {
    let worker: Awaited<ReturnType<typeof startWorker>>;
    beforeAll(async () => void (worker = await newWorker()));
    afterAll(async () => expect((await worker.stop()).code).toBe(0));

    runnerContract(open);

    it('keeps two installations on one Redis apart, and retains no job', async () => {
      const results = await Promise.all([label(await open(), 2), label(await open(), 5)]);
      expect(results.map(([thread]) => thread?.replies.length)).toEqual([2, 5]);
      await expect.poll(queuedJobs).toEqual([]);
    });

    it('says that Redis is down, and finishes its jobs when an empty one is back', async () => {
      const runner = await open();
      await valkey.stop('SIGKILL');
      const job = label(runner, 4);
      await expect.poll(async () => (await runner.health()).problem).toMatch(/Redis at .* cannot be reached/);
      valkey = await startValkey(valkey.port);
      expect((await job)[0]?.replies).toHaveLength(4);
    });
  });

  it('says that no worker is there, and sends again what a flush lost', async () => {
    const runner = await open();
    const job = label(runner, 2);
    await expect.poll(async () => (await runner.health()).problem).toMatch(/start `unbury worker`/);
    await withRedis((redis) => redis.flushall());
    const worker = await newWorker();
    onTestFinished(async () => void (await worker.stop()));
    expect((await job)[0]?.replies).toHaveLength(2);
  });

  it('gives a killed worker’s job to another', async () => {
    const doomed = await newWorker();
    const job = label(await open(), 3000);
    await expect.poll(() => withRedis((redis) => redis.llen('unbury:model:active')), { interval: 5 }).toBe(1);
    await doomed.stop('SIGKILL');
    const worker = await newWorker();
    onTestFinished(async () => void (await worker.stop()));
    expect((await job)[0]?.replies).toHaveLength(3000);
  });
});
