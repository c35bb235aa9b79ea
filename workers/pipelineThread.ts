// The entry of the thread on which `serve` does its background work. A write waits for SQLite's lock with its whole
// thread, so on the main one each batch of the index would hold up every request.
import { setPriority, getPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { createLog } from '#core/log';
import { openStore } from '#store/store';
import { Pipeline, REPORT_MS, type ThreadOrder, type ThreadSetup } from './pipeline';

const LOWER_PRIORITY = 5;
const LOWEST_PRIORITY = 19;

// Only on Linux is a priority a thread's own, which the threads that it starts inherit.
if (process.platform === 'linux') setPriority(Math.min(LOWEST_PRIORITY, getPriority() + LOWER_PRIORITY));

const { settings, choice } = workerData as ThreadSetup;
const store = await openStore(settings.dataFolder);
const pipeline = new Pipeline(store, settings, createLog(settings));
pipeline.run(choice);
setInterval(() => parentPort?.postMessage(pipeline.report()), REPORT_MS);

async function stop(): Promise<void> {
  await pipeline.stop();
  store.close();
  // This ends the thread, not the process.
  process.exit();
}

parentPort?.on('message', (order: ThreadOrder) => (order === 'wake' ? pipeline.wake() : void stop()));
