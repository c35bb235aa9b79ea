import { setTimeout as sleep } from 'node:timers/promises';
import { UnburyError } from '#core/errors';
import type { Progress, ReportProgress } from '#core/progress';
import { watchMirror } from '#search/engines/index';
import { backlog } from '#store/queues';
import type { ServiceContext } from './context';

const SHORTEST_POLL_MS = 20;
const LONGEST_POLL_MS = 500;
/** Counting takes longer as the record grows, and may use this share of the time at most. */
const POLLING_SHARE = 0.02;
/** How long a command waits out a failing stage or an absent worker before it gives up. */
const PATIENCE_MS = 60_000;

/** Follows background work, whichever process does it, until `pending` has nothing more to report. */
export async function follow(
  { pipeline }: ServiceContext,
  pending: () => Progress | undefined,
  report: ReportProgress,
): Promise<void> {
  const startedAt = Date.now();
  for (;;) {
    const askedAt = Date.now();
    const progress = pending();
    if (!progress) return;
    const [problem] = pipeline.report()?.problems ?? [];
    if (
      problem &&
      (problem.code === 'disk-full' || Date.now() - Math.max(problem.since, startedAt) > PATIENCE_MS)
    ) {
      throw new UnburyError(problem.code ?? 'unavailable', problem.message);
    }
    report({ ...progress, detail: problem?.message ?? progress.detail });
    const unhurriedMs = Math.min(LONGEST_POLL_MS, (askedAt - startedAt) * POLLING_SHARE);
    await sleep(Math.max(SHORTEST_POLL_MS, unhurriedMs, (Date.now() - askedAt) / POLLING_SHARE));
  }
}

/** Waits until every stored thread is labelled and indexed. */
export async function finishBacklog(context: ServiceContext, report: ReportProgress): Promise<void> {
  const task = 'Labelling and indexing';
  const unmirrored = await watchMirror(context.store, context.settings);
  let total = 0;
  await follow(
    context,
    () => {
      context.pipeline.wake();
      const { labelling, indexing: queued } = backlog(context.store);
      const indexing = queued + unmirrored();
      // A thread to be labelled has both steps ahead of it.
      const steps = 2 * labelling + indexing;
      total = Math.max(total, steps);
      return steps > 0
        ? { task, done: total - steps, total, detail: `${labelling + indexing} threads left` }
        : undefined;
    },
    report,
  );
  if (total > 0) report({ task, done: total, total });
  const { failed, failure } = backlog(context.store);
  if (failed > 0) {
    throw new UnburyError(
      'unavailable',
      `The model failed on ${failed} stored threads (${failure}); they are kept, so run again to retry.`,
    );
  }
}
