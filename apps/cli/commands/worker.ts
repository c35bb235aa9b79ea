import type { Command } from 'commander';
import { UnburyError } from '#core/errors';
import { wholeNumber } from '../arguments';
import { stopSignal } from '../lifetime';
import { printLine } from '../output';

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('fetch and label for the schedulers on the Redis at REDIS_URL')
    .option('--concurrency <n>', 'crawl jobs to run at once', wholeNumber(1, 1000), 32)
    .action(async ({ concurrency }: { concurrency: number }) => {
      const [{ readSettings }, { createLog }, { startBullWorker }] = await Promise.all([
        import('#core/settings'),
        import('#core/log'),
        import('#workers/runners/bullWorker'),
      ]);
      const settings = readSettings();
      if (!settings.redisUrl) {
        throw new UnburyError(
          'usage',
          'A worker takes its jobs from Redis; set REDIS_URL, such as redis://127.0.0.1:6379.',
        );
      }
      const stopped = stopSignal();
      const worker = await startBullWorker(settings.redisUrl, { concurrency, log: createLog(settings) });
      await printLine(`The worker is ready for jobs from ${new URL(settings.redisUrl).host}.`);
      await stopped;
      await worker.close();
      // BullMQ keeps trying to reach a Redis that is down.
      process.exit(0);
    });
}
