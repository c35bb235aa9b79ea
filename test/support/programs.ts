// The benchmarks start these too, so nothing here may need the test runner.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { findProgram, freePort } from '../../scripts/localServers';

export { findProgram, freePort };

export interface StartOptions {
  env?: Record<string, string>;
  cwd?: string;
  input?: string | Buffer;
}

/** The developer's own settings must not point a test at their data or servers. */
function neutralEnvironment() {
  const isSetting = (name: string) => /^(REDIS_|MEILI_|UNBURY_(?!BROWSER))/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting(name)));
}

export function start(program: string, args: string[], { env, cwd, input }: StartOptions = {}) {
  const child = spawn(program, args, { cwd, env: { ...neutralEnvironment(), ...env } as NodeJS.ProcessEnv });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => undefined).end(input);
  const finished = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  return {
    child,
    output,
    finished,
    /** Resolves with the first match of the pattern in the output. */
    printed: (pattern: RegExp) =>
      new Promise<string>((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (match) resolve(match[0]);
        };
        child.stdout.on('data', look);
        child.stderr.on('data', look);
        look();
        finished.then(
          () => reject(new Error(`${program} ended early: ${output.stderr}${output.stdout}`)),
          reject,
        );
      }),
    stop: (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      return finished;
    },
  };
}

export async function startValkeyIn(folder: string, port?: number) {
  port ??= await freePort();
  const args = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', '--dir', folder];
  const server = start(findProgram('valkey-server')!, args);
  await server.printed(/Ready to accept connections/);
  return { ...server, port, url: `redis://127.0.0.1:${port}` };
}

export async function startMeilisearchIn(folder: string, port?: number) {
  port ??= await freePort();
  const key = 'a-test-key-of-sufficient-length';
  const args = [
    '--http-addr',
    `127.0.0.1:${port}`,
    '--master-key',
    key,
    '--no-analytics',
    '--log-level',
    'WARN',
  ];
  const server = start(findProgram('meilisearch')!, args, { cwd: folder });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.child.exitCode !== null) throw new Error(`Meilisearch ended early: ${server.output.stderr}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return { ...server, port, url, key };
}
