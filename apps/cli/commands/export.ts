import type { Command } from 'commander';
import { OPERATOR } from '#core/viewer';
import { withInstallation } from '../lifetime';
import { printJson } from '../output';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('print every stored thread as JSON Lines')
    .action((_options: unknown, command: Command) =>
      withInstallation(command, undefined, async (installation) => {
        const { createTransferService } = await import('#services/transfer');
        for (const thread of createTransferService(installation).exportThreads(OPERATOR))
          await printJson(thread);
      }),
    );
}
