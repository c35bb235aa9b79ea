#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { loadEnvironmentFile } from '#core/environmentFile';
import { codeOf, isUnburyError, messageOf } from '#core/errors';
import { version } from '../../package.json';
import { addBackupCommands } from './commands/backup';
import { addCrawlCommand } from './commands/crawl';
import { addServeCommand } from './commands/serve';
import { addDoctorCommand } from './commands/doctor';
import { addExportCommand } from './commands/export';
import { addExtractCommand } from './commands/extract';
import { addImportCommand } from './commands/import';
import { addMcpCommand } from './commands/mcp';
import { addSearchCommand } from './commands/search';
import { addStatusCommand } from './commands/status';
import { addUsersCommand } from './commands/users';
import { addWorkerCommand } from './commands/worker';
import { addLabelCommand } from './commands/label';
import { addTrainCommand } from './commands/train';
import { addEvaluateCommand } from './commands/evaluate';
import { addPreferencesCommand } from './commands/preferences';
import { tell } from './output';

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

/** Each adds one command. They import what they run inside their action, so that `--help` starts quickly. */
const COMMANDS: ((program: Command) => void)[] = [
  // In the order of --help.
  addServeCommand,
  addCrawlCommand,
  addImportCommand,
  addExportCommand,
  addSearchCommand,
  addLabelCommand,
  addExtractCommand,
  addTrainCommand,
  addEvaluateCommand,
  addPreferencesCommand,
  addWorkerCommand,
  addStatusCommand,
  addDoctorCommand,
  addUsersCommand,
  addMcpCommand,
  addBackupCommands,
];

const program = new Command('unbury')
  .description('Search forums for the answer, without the noise.')
  .version(version)
  .option('--data <dir>', 'the data folder (default: UNBURY_DATA, else ./unbury-data)')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see the usage.')
  .hook('preAction', loadEnvironmentFile)
  .exitOverride();
for (const addCommand of COMMANDS) addCommand(program);

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE') process.exit(0);
  fail(error);
});

function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_USAGE);
  if (process.env.UNBURY_LOG === 'debug') console.error(error);
  if (isUnburyError(error)) tell(error.message);
  else
    tell(`Unbury failed unexpectedly (${messageOf(error)}); run again with UNBURY_LOG=debug to see where.`);
  process.exit(isUnburyError(error) && error.code === 'usage' ? EXIT_USAGE : EXIT_FAILED);
}

await program.parseAsync().catch(fail);
