import { SAMPLE_SECONDS } from '#core/api/health';
import { addSample, countSearchable, countToFetch, readWorkDone } from '#store/health';
import { readMeta } from '#store/meta';
import { backlog } from '#store/queues';
import { REPORT_KEY, type PipelineReport } from './pipelineReport';
import type { Stage, StageContext } from './stage';

const STEP_MS = SAMPLE_SECONDS * 1000;

/** Notes the state of the work once in each of the shortest steps, for the admin's charts. */
export function createSamplingStage({ store, runner }: StageContext): Stage {
  let before = readWorkDone(store);
  let dueAt = 0;

  async function sample(at: number): Promise<void> {
    const { workers } = await runner.health();
    const problems = readMeta<PipelineReport>(store, REPORT_KEY)?.problems.length ?? 0;
    const { labelling, indexing } = backlog(store);
    const done = readWorkDone(store);
    addSample(store, {
      ...{ at, workers, problems },
      ...{ toFetch: countToFetch(store), toLabel: labelling, toIndex: indexing },
      fetched: done.fetched - before.fetched,
      labelled: done.labelled - before.labelled,
      indexed: done.indexed - before.indexed,
      ...countSearchable(store),
    });
    before = done;
  }

  return {
    name: 'sampling',
    concurrency: 1,
    take(now) {
      if (now < dueAt) return undefined;
      dueAt = now - (now % STEP_MS) + STEP_MS;
      return () => sample(now);
    },
  };
}
