import { Presets, SingleBar } from 'cli-progress';
import type { ReportProgress } from '#core/progress';

/** Runs long work with its progress on standard error: a bar on a terminal, else a line now and then. */
export async function withProgressBar<Result>(
  work: (report: ReportProgress) => Promise<Result>,
): Promise<Result> {
  let current: { task: string; bar: SingleBar } | undefined;
  try {
    return await work(({ task, done, total, detail = '' }) => {
      if (current?.task !== task) {
        current?.bar.stop();
        current = { task, bar: newBar() };
        current.bar.start(total, done, { task, detail });
      }
      current.bar.setTotal(total);
      current.bar.update(done, { task, detail });
    });
  } finally {
    current?.bar.stop();
  }
}

function newBar(): SingleBar {
  return new SingleBar(
    {
      format: '{task} {bar} {percentage}% {detail}',
      barsize: 24,
      stream: process.stderr,
      noTTYOutput: true,
      notTTYSchedule: 5000,
      emptyOnZero: true,
    },
    Presets.shades_classic,
  );
}
