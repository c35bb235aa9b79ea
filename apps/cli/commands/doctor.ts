import type { Command } from 'commander';
import type { GlobalOptions } from '../arguments';
import { plain, printLine } from '../output';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the runtimes, browser, disk, data, index and services, and say how to fix each')
    .action(async (_options: unknown, command: Command) => {
      const [{ readSettings }, { examine }] = await Promise.all([
        import('#core/settings'),
        import('#services/doctor'),
      ]);
      for await (const { name, state, sentence } of examine(
        readSettings(command.optsWithGlobals<GlobalOptions>()),
      )) {
        await printLine(`${state.padEnd(7)}${name.padEnd(13)}${plain(sentence)}`);
        if (state === 'failed') process.exitCode = 1;
      }
    });
}
