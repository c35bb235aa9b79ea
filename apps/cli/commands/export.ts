import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ExportRequest } from '#core/api/transfer';
import { OPERATOR } from '#core/viewer';
import { withInstallation } from '../lifetime';
import { print, tell } from '../output';

const FORMATS: ExportRequest['format'][] = ['threads', 'pairs', 'csv'];

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('print the stored threads, or their question and answer pairs')
    .addOption(
      new Option('--format <name>', 'threads or pairs as JSON Lines, or pairs as CSV')
        .choices(FORMATS)
        .default('threads'),
    )
    .option('--forum <name...>', 'only these forums')
    .option('--min-probability <p>', 'for pairs: the least answer probability, from 0 to 1', probability)
    .action(
      ({ forum = [], ...request }: Omit<ExportRequest, 'forum'> & { forum?: string[] }, command: Command) =>
        withInstallation(command, undefined, async (installation) => {
          const [{ createTransferService }, { listForums }] = await Promise.all([
            import('#services/transfer'),
            import('#store/forums'),
          ]);
          for (const text of createTransferService(installation).exportText(OPERATOR, { ...request, forum }))
            await print(text);
          // A mistyped folder would otherwise give a good export of nothing.
          if (listForums(installation.store).length === 0)
            tell(`${installation.store.folder} holds no forum; name the data folder with --data.`);
        }),
    );
}

function probability(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 1, such as 0.9.');
}
