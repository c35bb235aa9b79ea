// Installs and builds whatever a checkout lacks. It runs before the dependencies exist, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const SERVERS = ['meilisearch', 'valkey-server'];

/** Output goes to standard error, which leaves standard output to the command that follows. */
function run(program, args, environment = {}) {
  const options = { cwd: root, stdio: ['ignore', 2, 2], env: { ...process.env, ...environment } };
  // On Windows npm is a batch file, which only a shell starts.
  return (
    spawnSync(program, args, { ...options, shell: program === 'npm' && process.platform === 'win32' })
      .status === 0
  );
}

function filesIn(path) {
  return readdirSync(join(root, path), { withFileTypes: true })
    .filter(({ name }) => !['.next', 'next-env.d.ts'].includes(name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(path, entry.name)) : join(path, entry.name)));
}

/** Does a step unless its stamp shows that it was done from these same files. */
function unlessDone(stamp, files, doing, step) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const file of files) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest('hex');
  const stampFile = join(root, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === digest) return;
  console.error(`${doing}...`);
  if (!step()) {
    console.error(`${doing} failed; fix the cause shown above and run again.`);
    process.exit(1);
  }
  writeFileSync(stampFile, digest);
}

export function install() {
  // As the `prepare` script of an install, this runs when npm has just put the dependencies in place.
  const isInstalled = process.env.npm_lifecycle_event === 'prepare' && process.env.npm_command !== 'pack';
  unlessDone(
    'node_modules/.unbury-installed',
    ['package-lock.json'],
    'Installing dependencies',
    () =>
      isInstalled ||
      // Left alone, onnxruntime-node downloads CUDA, which Unbury does not use.
      run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], {
        ONNXRUNTIME_NODE_INSTALL: 'skip',
        JOBS: 'max',
      }),
  );
}

export function build() {
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  if (!run(process.execPath, ['scripts/buildCommand.mjs'])) process.exit(1);
  const sources = ['package-lock.json', ...filesIn('apps/web'), ...filesIn('core')];
  unlessDone('apps/web/.next/unbury-built', sources, 'Building the site', () =>
    run(process.execPath, ['node_modules/next/dist/bin/next', 'build', 'apps/web', '--webpack'], {
      NEXT_TELEMETRY_DISABLED: '1',
    }),
  );
}

/** Without micromamba nothing is fetched, and the suites that need a server say so. */
export function fetchServers() {
  const folders = [...(process.env.PATH ?? '').split(delimiter), join(root, '.tools/servers/bin')];
  const isAtHand = (program) => folders.some((folder) => existsSync(join(folder, program)));
  if (SERVERS.every(isAtHand) || !isAtHand('micromamba')) return;
  console.error('Fetching Valkey and Meilisearch for the tests...');
  run('micromamba', [
    'create',
    '-y',
    '-q',
    '-p',
    join(root, '.tools/servers'),
    '--override-channels',
    '-c',
    'conda-forge',
    ...SERVERS,
  ]);
}
