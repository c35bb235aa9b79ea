import { statSync } from 'node:fs';
import type { Command } from 'commander';
import type { ReportProgress } from '#core/progress';
import type { Thread } from '#core/thread';
import { OPERATOR } from '#core/viewer';
import { withResumableWork } from '../lifetime';
import { printLine } from '../output';

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('store, label and index threads from JSON Lines files')
    .argument('<file...>', 'files in the thread format, which may be gzipped, or - for standard input')
    .action((files: string[], _options: unknown, command: Command) =>
      withResumableWork(command, { crawl: false }, async (installation) => {
        const [{ createTransferService }, { finishBacklog }, { withProgressBar }] = await Promise.all([
          import('#services/transfer'),
          import('#services/backlog'),
          import('../progressBar'),
        ]);
        const transfer = createTransferService(installation);
        const { added, changed, unchanged } = await withProgressBar((report) =>
          // The threads before a bad line are stored, so they are made searchable too.
          transfer
            .importThreads(OPERATOR, threadsIn(files, report))
            .finally(() => finishBacklog(installation, report)),
        );
        await printLine(
          `Imported ${added + changed + unchanged} threads: ${added} new, ${changed} changed, ${unchanged} unchanged.`,
        );
      }),
    );
}

async function* threadsIn(files: readonly string[], report: ReportProgress): AsyncGenerator<Thread> {
  const { readThreads } = await import('#core/threadFile');
  const total = files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  let bytes = 0;
  let threads = 0;
  for (const file of files) {
    for await (const thread of readThreads(file, (read) => (bytes += read))) {
      yield thread;
      report({ task: 'Reading', done: bytes, total: Math.max(total, bytes), detail: `${++threads} threads` });
    }
  }
}
