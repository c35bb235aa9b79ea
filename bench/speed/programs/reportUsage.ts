// Loaded ahead of a measured program, with `node --import`.
import { writeSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';
import type { Usage } from '../processes';

function report(): void {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const usage: Usage = {
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    mainThreadSeconds: performance.eventLoopUtilization().active / 1000,
    seconds: process.uptime(),
    peakMiB: maxRSS / 1024,
  };
  writeSync(process.stderr.fd, `\nusage ${JSON.stringify(usage)}\n`);
}

if (isMainThread) process.on('exit', report);
