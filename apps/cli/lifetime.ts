import { constants } from 'node:os';
import type { Command } from 'commander';
import type { Installation } from '#services/installation';
import type { StageChoice } from '#workers/stages';
import type { GlobalOptions } from './arguments';
import { tell } from './output';

/** Resolves at the first Ctrl-C or SIGTERM. A second one ends the process at once. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve(signal);
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

/** Opens the data folder that the command names, for the length of `use`. */
export async function withInstallation<Result>(
  command: Command,
  work: StageChoice | undefined,
  use: (installation: Installation) => Promise<Result>,
): Promise<Result> {
  const [{ readSettings }, { openInstallation }] = await Promise.all([
    import('#core/settings'),
    import('#services/installation'),
  ]);
  const installation = await openInstallation(readSettings(command.optsWithGlobals<GlobalOptions>()), work);
  try {
    return await use(installation);
  } finally {
    await installation.close();
  }
}

/** For long work that a signal may cut short: all that is done is stored, so running it again goes on from there. */
export async function withResumableWork(
  command: Command,
  work: StageChoice,
  use: (installation: Installation) => Promise<void>,
): Promise<void> {
  const signal = await withInstallation(command, work, (installation) =>
    Promise.race([use(installation), stopSignal()]),
  );
  if (!signal) return;
  process.stderr.write('\n');
  tell('Stopped; nothing is lost, so run the same command again to go on.');
  process.exit(128 + constants.signals[signal]);
}
