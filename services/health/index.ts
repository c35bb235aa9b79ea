import { statfs } from 'node:fs/promises';
import type { Health, History, Span, Status } from '#core/api/health';
import { messageOf } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { indexHealth } from '#search/engines/health';
import { listAdapters } from '#store/adapters';
import { countDatabaseBytes, countToFetch, failedForumNames, readHistory, readWorkDone } from '#store/health';
import { backlog } from '#store/queues';
import { baseModel } from '#workers/liveModel';
import { version } from '../../package.json';
import type { ServiceContext } from '../context';
import { createForumsService } from '../forums';
import type { AnsweredRequest, Metrics } from './metrics';

const LOW_DISK_BYTES = 500e6;

export interface HealthService {
  /** What holds the background work up, as far as that is known without asking another server. */
  problems(viewer: Viewer): Health['problems'];
  read(viewer: Viewer): Promise<Health>;
  /** The health together with every forum. */
  status(viewer: Viewer): Promise<Status>;
  history(viewer: Viewer, span: Span): History;
  /** The status in Prometheus's text format. */
  metrics(viewer: Viewer): Promise<{ contentType: string; text: string }>;
  countRequest(request: AnsweredRequest): void;
}

export function createHealthService(context: ServiceContext): HealthService {
  const { store, settings, pipeline } = context;
  let opening: Promise<Metrics> | undefined;
  const metrics = (): Promise<Metrics> =>
    (opening ??= import('./metrics').then(({ createMetrics }) => createMetrics()));

  function problems(viewer: Viewer): Health['problems'] {
    requireRole(viewer, 'admin');
    const { failed, failure } = backlog(store);
    const found: Health['problems'] = (pipeline.report()?.problems ?? []).map(
      ({ stage, message, since }) => ({
        part: stage,
        message,
        since: new Date(since).toISOString(),
      }),
    );
    if (failed > 0) {
      const threads = failed === 1 ? 'a thread' : `${failed} threads`;
      found.push({
        part: 'model',
        message: `The model failed on ${threads} (${failure}); relabel to try again now.`,
      });
    }
    return found;
  }

  async function read(viewer: Viewer): Promise<Health> {
    const found = problems(viewer);
    const note = (part: string, message: string): undefined => {
      if (!found.some((problem) => problem.message === message)) found.push({ part, message });
    };
    const [index, model, { bavail, bsize }] = await Promise.all([
      indexHealth(store, settings),
      baseModel(settings).catch((error: unknown) => note('model', messageOf(error))),
      statfs(store.folder),
    ]);
    if (index.problem) note('index', index.problem);
    const [failedForum, ...others] = failedForumNames(store);
    if (failedForum) {
      const crawls =
        others.length > 0
          ? `The crawls of ${failedForum} and ${others.length} more have`
          : `The crawl of ${failedForum} has`;
      note('crawl', `${crawls} failed; the list of forums says why.`);
    }
    if (bavail * bsize < LOW_DISK_BYTES)
      note('disk', 'The disk that holds the data folder is nearly full; free some space.');

    const runner = pipeline.report()?.runner;
    const { labelling, indexing, failed } = backlog(store);
    const adapted = listAdapters(store).filter(
      ({ state, baseVersion }) => state === 'live' && baseVersion === model?.version,
    );
    return {
      version,
      state: !runner ? 'stopped' : found.length > 0 ? 'degraded' : 'ok',
      problems: found,
      queue: { toFetch: countToFetch(store), toLabel: labelling, toIndex: indexing },
      done: readWorkDone(store),
      workers: { runner: runner?.kind, count: runner?.workers ?? 0 },
      index,
      model: {
        version: model?.version,
        adaptations: new Set(adapted.map(({ forumId }) => forumId)).size,
        failedThreads: failed,
      },
      disk: { usedBytes: countDatabaseBytes(store), freeBytes: bavail * bsize },
    };
  }

  async function status(viewer: Viewer): Promise<Status> {
    return { ...(await read(viewer)), forums: createForumsService(context).list(viewer) };
  }

  return {
    problems,
    read,
    status,
    history(viewer, span) {
      requireRole(viewer, 'admin');
      return readHistory(store, span);
    },
    async metrics(viewer) {
      const present = await status(viewer);
      return (await metrics()).render(present);
    },
    countRequest: (request) => void metrics().then((opened) => opened.countRequest(request)),
  };
}
