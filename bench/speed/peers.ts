import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#core/paths';
import { hasTrainingTools } from '#ml/tools/trainingPackages';

/** Peers are installed here, and are never dependencies of the product. */
export const PEERS = packagePath('.tools', 'peers');
const CRAWLEE_VERSION = '3.18.1';

export function installCrawlee(): void {
  if (existsSync(join(PEERS, 'node_modules/@crawlee/cheerio'))) return;
  mkdirSync(PEERS, { recursive: true });
  writeFileSync(join(PEERS, 'package.json'), '{"private":true}\n');
  const args = [
    'install',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    `@crawlee/cheerio@${CRAWLEE_VERSION}`,
  ];
  execFileSync('npm', args, { cwd: PEERS, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
}

export function installTensorflow(): void {
  if (!hasTrainingTools())
    execFileSync(process.execPath, [packagePath('scripts/setUpTraining.mjs')], { stdio: ['ignore', 2, 2] });
}
