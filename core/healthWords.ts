import type { Health } from './api/health';

const STATES: Record<Health['state'], string> = {
  ok: 'All is well',
  degraded: 'Needs attention',
  stopped: 'Not running',
};
const ENGINES: Record<Health['index']['engine'], string> = { sqlite: 'SQLite', meilisearch: 'Meilisearch' };
const VERSION_CHARACTERS = 12;

const count = (value: number): string => value.toLocaleString('en');

function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** The same words for the health page and for `unbury status`. */
export function describeHealth({
  state,
  queue,
  workers,
  index,
  model,
  disk,
}: Health): Record<'state' | 'queue' | 'workers' | 'index' | 'model' | 'disk', string> {
  const adapted = model.adaptations > 0 ? `, adapted from verdicts` : '';
  return {
    state: STATES[state],
    queue: `${count(queue.toFetch)} to fetch, ${count(queue.toLabel)} to label, ${count(queue.toIndex)} to index`,
    workers: workers.runner
      ? { threads: 'Built in, as worker threads', bullmq: 'Separate processes, through Redis' }[
          workers.runner
        ]
      : 'Start `unbury serve` to go on with the work',
    index: `${[ENGINES[index.engine], index.version].join(' ').trim()}, ${index.pending > 0 ? `${count(index.pending)} to take in` : 'up to date'}`,
    model: model.version ? `Version ${model.version.slice(0, VERSION_CHARACTERS)}${adapted}` : 'Not loaded',
    disk: `${formatBytes(disk.usedBytes)} stored, ${formatBytes(disk.freeBytes)} free`,
  };
}
