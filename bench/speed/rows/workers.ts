import { setTimeout as sleep } from 'node:timers/promises';
import { startValkeyIn } from '../../../test/support/programs';
import { paceDuring, PAGES_PER_THREAD, startForums } from '../forums';
import { COMMAND, endRow, forRow, measure, scratchFolder, startMeasured, type Started } from '../processes';
import { atLeast, figure, type Finding, type Options } from '../report';
import { startSite } from '../site';
import { median, repeat } from '../timing';

/** Without a delay a forum takes four jobs at once and a worker runs 32, so four workers still find work. */
const SLOW_HOSTS = 48;
const LATENCY_MS = 1000;
const SETTLING_MS = 4000;
const WINDOW_MS = 3000;
const NEAR_LINEAR = 0.85;

type Environment = Record<string, string>;

async function startRedis(): Promise<Environment> {
  return { REDIS_URL: forRow(await startValkeyIn(scratchFolder())).url };
}

async function startWorker(env: Environment): Promise<Started> {
  const worker = startMeasured(COMMAND, ['worker'], { env });
  await worker.printed(/ready for jobs/);
  return worker;
}

export async function* workers(options: Options): AsyncGenerator<Finding> {
  yield* scaling(options);
  await endRow();
  yield* ceiling(options);
}

/** One crawl of slow hosts goes on while workers with default settings join it. */
async function* scaling({ runs }: Options): AsyncGenerator<Finding> {
  const env = await startRedis();
  const forums = await startForums({ hosts: SLOW_HOSTS, threadsPerHost: 2000, latencyMs: LATENCY_MS });
  const site = await startSite(scratchFolder(), { env });
  await Promise.all(forums.origins.map((url) => site.administer('/api/v1/forums', { url, delaySeconds: 0 })));
  let running = 0;
  let alone: number | undefined;
  for (const count of [1, 2, 4]) {
    await Promise.all(Array.from({ length: count - running }, () => startWorker(env)));
    running = count;
    await sleep(SETTLING_MS);
    const pace = median(await repeat(runs, () => paceDuring(forums, () => sleep(WINDOW_MS))));
    const what = `BullMQ workers: ${count}, hosts that answer in ${LATENCY_MS} ms, pages a second`;
    const verdict = alone && {
      beside: `one worker ${figure(alone)}`,
      ...atLeast(pace / alone, NEAR_LINEAR * count),
    };
    yield { what, ours: figure(pace), ...(verdict || {}) };
    alone ??= pace;
  }
}

/** What is left to the scheduler's process once workers fetch and label: the queue, the record and the index. */
async function* ceiling({ isQuick }: Options): AsyncGenerator<Finding> {
  const env = await startRedis();
  const threadsPerHost = Math.round((isQuick ? 1000 : 5000) / PAGES_PER_THREAD);
  const { origins, stats } = await startForums({ hosts: 1, threadsPerHost });
  await startWorker(env);
  const args = ['crawl', ...origins, '--delay', '0', '--data', scratchFolder()];
  const { cpuSeconds, mainThreadSeconds } = await measure(COMMAND, args, { env });
  yield { what: "the scheduler's process, pages a CPU-second", ours: figure(stats.pages / cpuSeconds) };
  yield {
    what: "the scheduler's main thread, pages a busy second",
    ours: figure(stats.pages / mainThreadSeconds),
  };
}
