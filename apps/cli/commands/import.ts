import type { Command } from 'commander';
import type { ImportOptions } from '#core/api/transfer';
import { OPERATOR } from '#core/viewer';
import { webAddress } from '../arguments';
import { withResumableWork } from '../lifetime';
import { printLine } from '../output';

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('store, label and index threads from files')
    .argument(
      '<file...>',
      'threads as JSON, a WARC or WACZ, saved pages, an mbox, forum-dl’s output or a Stack Exchange dump; a folder, a zip, or - for standard input',
    )
    .option('--url <url>', 'where the content is from, for files that do not say', webAddress)
    .option('--forum <name>', 'a name for the forum, in place of the one in the files')
    .option('--private', 'show the threads to admins alone')
    .action((files: string[], options: ImportOptions, command: Command) =>
      withResumableWork(command, { crawl: false }, async (installation) => {
        const [{ createTransferService }, { finishBacklog }, { withProgressBar }] = await Promise.all([
          import('#services/transfer'),
          import('#services/backlog'),
          import('../progressBar'),
        ]);
        const transfer = createTransferService(installation);
        const summary = await withProgressBar((report) =>
          // The threads before a bad line are stored, so they are made searchable too.
          transfer
            .importFiles(OPERATOR, files, options, report)
            .finally(() => finishBacklog(installation, report)),
        );
        await printLine(summary);
      }),
    );
}
