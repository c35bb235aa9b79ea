import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { requireTrainingTools, trainingPath } from './trainingPackages';

/**
 * conda-forge's libtensorflow needs its own C++ library, which a process can only be given as it starts. Where
 * that is missing, this runs the same command line again with it and exits when that does. So call it first,
 * before reading input or writing anything.
 */
export async function restartForTensorflow(): Promise<void> {
  requireTrainingTools();
  const libraries = trainingPath('libtensorflow', 'lib');
  const searched = process.env.LD_LIBRARY_PATH?.split(delimiter) ?? [];
  if (process.platform !== 'linux' || !existsSync(libraries) || searched.includes(libraries)) return;
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: 'inherit',
    env: { ...process.env, LD_LIBRARY_PATH: [libraries, ...searched].join(delimiter) },
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = (await once(child, 'exit')) as [number | null];
  process.exit(code ?? 1);
}
