import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ExportRequest, ImportOptions } from '#core/api/transfer';
import { UnburyError } from '#core/errors';
import type { ReportProgress } from '#core/progress';
import type { Thread } from '#core/thread';
import { requireRole, type Viewer } from '#core/viewer';
import type { Saved } from '#store/saveThread';
import type { ServiceContext } from './context';
import { exportText, storedThreads, toThreadFormat } from './export';
import { unlessTooDeep, type ImportedThread } from './import/format';
import { storeThread } from './import/storeThread';

/** Large enough that commits cost little, small enough that other writers do not wait long. */
const POSTS_PER_TRANSACTION = 1000;

export type ImportCounts = Record<Saved['change'], number>;

/** If a source fails, the whole threads that came before the failure are stored. Importing it again changes nothing. */
export interface TransferService {
  /** Takes files, folders and zips of any format that Unbury reads, and says in a sentence or two what it did. */
  importFiles(
    viewer: Viewer,
    paths: readonly string[],
    options: ImportOptions,
    report: ReportProgress,
  ): Promise<string>;
  importThreads(
    viewer: Viewer,
    threads: AsyncIterable<ImportedThread> | Iterable<ImportedThread>,
    options?: ImportOptions,
  ): Promise<ImportCounts>;
  exportThreads(viewer: Viewer): Generator<Thread>;
  exportText(viewer: Viewer, request: ExportRequest): Iterable<string>;
}

export function createTransferService({ store, pipeline }: ServiceContext): TransferService {
  const service: TransferService = {
    async importFiles(viewer, paths, options, report) {
      requireRole(viewer, 'admin');
      const { readFiles } = await import('./import/readFiles');
      const skipped: Record<string, number> = {};
      const { added, changed, unchanged } = await service.importThreads(
        viewer,
        readFiles(paths, options, skipped, report),
        options,
      );
      const total = added + changed + unchanged;
      const passedOver = Object.entries(skipped)
        .map(([what, count]) => `${what}: ${count}`)
        .join(', ');
      if (total === 0) {
        const where = paths.length === 1 && paths[0] !== '-' ? paths[0] : 'what was given';
        throw new UnburyError(
          'invalid',
          `No thread was found in ${where}${passedOver && ` (${passedOver})`}; check that it is a forum’s content.`,
        );
      }
      const imported = `Imported ${total} ${total === 1 ? 'thread' : 'threads'}: ${added} new, ${changed} changed, ${unchanged} unchanged.`;
      return passedOver ? `${imported} Passed over ${passedOver}.` : imported;
    },

    async importThreads(viewer, threads, options = {}) {
      requireRole(viewer, 'admin');
      const counts: ImportCounts = { added: 0, changed: 0, unchanged: 0 };
      const batch: ImportedThread[] = [];
      let posts = 0;
      const save = (): void => {
        store.transaction(() => batch.splice(0).forEach((thread) => counts[storeThread(store, thread)]++));
        posts = 0;
        pipeline.wake();
      };
      try {
        for await (const thread of threads) {
          batch.push({
            ...(await withCleanHtml(thread)),
            forum: options.forum ?? thread.forum,
            private: options.private || thread.private,
          });
          posts += thread.posts.length;
          if (posts < POSTS_PER_TRANSACTION) continue;
          save();
          await yieldToOthers();
        }
      } finally {
        save();
      }
      return counts;
    },

    *exportThreads(viewer) {
      requireRole(viewer, 'admin');
      for (const thread of storedThreads(store, viewer)) yield toThreadFormat(thread);
    },

    exportText(viewer, request) {
      requireRole(viewer, 'admin');
      return exportText(store, viewer, request);
    },
  };
  return service;
}

async function withCleanHtml(thread: ImportedThread): Promise<ImportedThread> {
  if (!thread.posts.some(({ html }) => html)) return thread;
  const { cleanHtml } = await import('#crawler/read/cleanHtml');
  // Without its HTML a post is shown from its text.
  const posts = thread.posts.map(({ html, ...post }) => ({
    ...post,
    html: html && unlessTooDeep(() => cleanHtml(html, thread.url)),
  }));
  return { ...thread, posts };
}
