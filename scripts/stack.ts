// Runs the services of docker-compose.yml, with its commands and settings, as plain processes on loopback.
// Arguments go to `unbury serve`.
import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';
import { packagePath } from '#core/paths';
import { loadEnvironmentFile } from '#core/environmentFile';
import { readSettings } from '#core/settings';
import { findProgram, freePort } from './localServers';

interface Service {
  command?: string[];
  environment?: Record<string, string>;
  deploy?: { replicas: number };
}

const serveArguments = process.argv.slice(2);
const { data } = parseArgs({
  args: serveArguments,
  options: { data: { type: 'string' } },
  strict: false,
}).values;
loadEnvironmentFile();
const { dataFolder } = readSettings({ data: data as string | undefined });
const [valkeyPort, meilisearchPort] = [await freePort(), await freePort()];
const variables: NodeJS.Dict<string> = {
  ...process.env,
  VALKEY_PASSWORD: randomBytes(32).toString('hex'),
  MEILI_KEY: randomBytes(32).toString('hex'),
};
const { services } = parse(readFileSync(packagePath('docker-compose.yml'), 'utf8'), { merge: true }) as {
  services: Record<'site' | 'worker' | 'valkey' | 'meilisearch', Service>;
};

const running: ChildProcess[] = [];
let isStopping = false;

function localised(text: string): string {
  return text
    .replace(/\$\{(\w+):[-?][^}]*\}/g, (_whole, name: string) => variables[name] ?? '')
    .replace('valkey:6379', `127.0.0.1:${valkeyPort}`)
    .replace('meilisearch:7700', `127.0.0.1:${meilisearchPort}`);
}

function start(name: keyof typeof services, program: string, args: string[], cwd = process.cwd()): void {
  const settings = Object.entries(services[name].environment ?? {}).map(
    ([key, value]) => [key, localised(value)] as const,
  );
  // In a process group of its own, so that Ctrl-C reaches this script alone and the servers outlast the site.
  const child = spawn(program, args, {
    cwd,
    detached: true,
    env: { ...process.env, ...Object.fromEntries(settings) },
    stdio: name === 'site' || name === 'worker' ? ['ignore', 'inherit', 'inherit'] : 'ignore',
  });
  running.push(child);
  child.on('exit', (code) => void stop(1, `${name} ended with code ${code}, so the stack stops.`));
}

async function startServer(
  name: 'valkey' | 'meilisearch',
  programName: string,
  args: string[],
  port: number,
): Promise<void> {
  const program = findProgram(programName);
  if (!program) return stop(1, `${programName} was not found; put it, or micromamba, on PATH.`);
  const folder = join(dataFolder, name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  start(name, program, args, folder);
  for (let isUp = false; !isUp; await sleep(50)) {
    const socket = connect(port, '127.0.0.1');
    isUp = await once(socket, 'connect').then(
      () => true,
      () => false,
    );
    socket.destroy();
  }
}

async function stop(exitCode: number, sentence?: string): Promise<void> {
  if (isStopping) return;
  isStopping = true;
  if (sentence) console.error(sentence);
  for (const child of running.toReversed()) if (child.kill('SIGTERM')) await once(child, 'exit');
  process.exit(exitCode);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => void stop(0));

const commandOf = (name: keyof typeof services): string[] => services[name].command?.map(localised) ?? [];
const [valkey = '', ...valkeyArguments] = commandOf('valkey');
await startServer(
  'valkey',
  valkey,
  [...valkeyArguments, '--bind', '127.0.0.1', '--port', String(valkeyPort)],
  valkeyPort,
);
await startServer(
  'meilisearch',
  'meilisearch',
  ['--http-addr', `127.0.0.1:${meilisearchPort}`],
  meilisearchPort,
);
const unbury = packagePath('dist/unbury.js');
for (let count = 0; count < (services.worker.deploy?.replicas ?? 1); count++)
  start('worker', process.execPath, [unbury, ...commandOf('worker')]);
start('site', process.execPath, [unbury, ...commandOf('site'), '--host', '127.0.0.1', ...serveArguments]);
