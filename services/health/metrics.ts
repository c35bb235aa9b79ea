import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { ForumStatus } from '#core/api/forums';
import type { Status } from '#core/api/health';

export interface AnsweredRequest {
  path: string;
  status: number;
  seconds: number;
}

export interface Metrics {
  countRequest(request: AnsweredRequest): void;
  render(status: Status): Promise<{ contentType: string; text: string }>;
}

/** A few fixed names, since a label for each path would grow without end. */
const AREAS = Object.entries({
  search: /^(\/api\/v1)?\/search\b/,
  suggestions: /^\/api\/v1\/suggestions\b/,
  threads: /^(\/api\/v1)?\/threads\//,
  assets: /^\/_next\//,
});

type Reading = [value: number, labels?: Record<string, string>];

export function createMetrics(): Metrics {
  const lasting = new Registry();
  collectDefaultMetrics({ register: lasting, eventLoopMonitoringPrecision: 100 });
  const requests = new Histogram({
    name: 'unbury_http_request_duration_seconds',
    help: 'How long the site took to answer.',
    labelNames: ['area', 'status'],
    registers: [lasting],
  });
  return {
    countRequest({ path, status, seconds }) {
      requests.observe(
        { area: AREAS.find(([, pattern]) => pattern.test(path))?.[0] ?? 'other', status },
        seconds,
      );
    },
    async render(status) {
      const registry = Registry.merge([describeStatus(status), lasting]);
      return { contentType: registry.contentType, text: await registry.metrics() };
    },
  };
}

/** A registry for one scrape, so that a removed forum leaves no series behind. */
function describeStatus({
  version,
  state,
  problems,
  queue,
  done,
  workers,
  index,
  model,
  disk,
  forums,
}: Status): Registry {
  const registry = new Registry();
  const add = (name: string, help: string, ...readings: Reading[]): void => {
    const facts = {
      name: `unbury_${name}`,
      help,
      labelNames: Object.keys(readings[0]?.[1] ?? {}),
      registers: [registry],
    };
    const metric = name.endsWith('_total') ? new Counter(facts) : new Gauge(facts);
    if (readings.length === 0) registry.removeSingleMetric(facts.name);
    for (const [value, labels = {}] of readings) metric.inc(labels, value);
  };
  const byStage = (fetch: number, label: number, indexing: number): Reading[] =>
    Object.entries({ fetch, label, index: indexing }).map(([stage, value]) => [value, { stage }]);
  const byForum = (valueOf: (forum: ForumStatus) => number): Reading[] =>
    forums.map((forum) => [valueOf(forum), { forum: forum.name }]);

  const parts = { version, runner: workers.runner ?? '', index: index.engine, model: model.version ?? '' };
  add('info', 'What this installation runs.', [1, parts]);
  add('healthy', 'Whether the background work runs with no problem.', [Number(state === 'ok')]);
  add('problems', 'Problems that the health page names.', [problems.length]);
  add(
    'queue_length',
    'Addresses or threads that wait for a stage.',
    ...byStage(queue.toFetch, queue.toLabel, queue.toIndex),
  );
  add(
    'work_done_total',
    'Pages fetched, and threads labelled or indexed.',
    ...byStage(done.fetched, done.labelled, done.indexed),
  );
  add('workers', 'Worker threads or processes.', [workers.count]);
  add('index_threads', 'Threads that the search engine holds.', [index.documents]);
  add('index_pending_threads', 'Threads that it has yet to take in.', [index.pending]);
  add('model_failed_threads', 'Threads that the model failed on.', [model.failedThreads]);
  add('database_bytes', 'The size of the database.', [disk.usedBytes]);
  add('disk_free_bytes', 'Free space on the disk of the data folder.', [disk.freeBytes]);
  add('forum_threads', 'Stored threads.', ...byForum(({ threads }) => threads));
  add('forum_answers', 'Replies that count as answers.', ...byForum(({ answers }) => answers));
  add(
    'forum_state',
    "The state of a forum's crawl.",
    ...forums.map(({ name, state }): Reading => [1, { forum: name, state }]),
  );
  add(
    'forum_addresses',
    'Addresses by how the latest visit to them ended.',
    ...forums.flatMap(({ name, outcomes }) =>
      outcomes.map(({ outcome, count }): Reading => [count, { forum: name, outcome }]),
    ),
  );
  return registry;
}
