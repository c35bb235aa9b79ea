import { SAMPLE_SECONDS, SPANS, type Health, type History, type Sample, type Span } from '#core/api/health';
import type { Store } from './store';

/** Each span keeps this many steps, so the table never grows. */
const STEPS = 240;
const STEP_SECONDS: Record<Span, number> = { hour: SAMPLE_SECONDS, day: 360, month: 10_800 };

export function readWorkDone(store: Store): Health['done'] {
  return store.get('SELECT * FROM work_done') ?? { fetched: 0, labelled: 0, indexed: 0 };
}

export function countToFetch(store: Store): number {
  return store.count(
    `SELECT count(*) FROM crawls CROSS JOIN frontier INDEXED BY frontier_due USING (forum_id)
     WHERE crawls.state = 'crawling' AND frontier.state = 'due'`,
  );
}

export function failedForumNames(store: Store): string[] {
  return store.column(
    "SELECT name FROM forums JOIN crawls ON forum_id = id WHERE state = 'failed' ORDER BY name",
  );
}

export function countSearchable(store: Store): Pick<Sample, 'threads' | 'answers'> {
  const counts = 'SELECT count(*) AS threads, total(answer_count) AS answers FROM search_documents';
  return store.get(counts) ?? { threads: 0, answers: 0 };
}

export function countDatabaseBytes(store: Store): number {
  return store.count('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size');
}

/** Folds a sample into the step that it falls in, for every span. */
export function addSample(store: Store, sample: Sample): void {
  store.transaction(() => {
    for (const span of SPANS) {
      const stepMs = STEP_SECONDS[span] * 1000;
      const at = sample.at - (sample.at % stepMs);
      store.run(
        `INSERT INTO health_samples VALUES (@span, @at, @toFetch, @toLabel, @toIndex, @fetched, @labelled, @indexed,
           @threads, @answers, @workers, @problems)
         ON CONFLICT DO UPDATE SET
           to_fetch = max(to_fetch, @toFetch), to_label = max(to_label, @toLabel), to_index = max(to_index, @toIndex),
           fetched = fetched + @fetched, labelled = labelled + @labelled, indexed = indexed + @indexed,
           threads = @threads, answers = @answers, workers = @workers, problems = max(problems, @problems)`,
        { ...sample, span, at },
      );
      store.run('DELETE FROM health_samples WHERE span = ? AND at <= ?', span, at - STEPS * stepMs);
    }
  });
}

export function readHistory(store: Store, span: Span, now = Date.now()): History {
  const stepSeconds = STEP_SECONDS[span];
  const samples = store.all<Sample>(
    `SELECT at, to_fetch AS toFetch, to_label AS toLabel, to_index AS toIndex, fetched, labelled, indexed,
       threads, answers, workers, problems FROM health_samples WHERE span = ? AND at > ? ORDER BY at`,
    span,
    now - STEPS * stepSeconds * 1000,
  );
  return { stepSeconds, samples };
}
