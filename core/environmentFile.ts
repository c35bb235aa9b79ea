import { readFileSync, statSync } from 'node:fs';
import { parseEnv } from 'node:util';

/** Reads `.env` from the working folder into the environment, where a variable that is already set wins. */
export function loadEnvironmentFile(): void {
  if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return;
  // Trimming removes a byte-order mark, which would become part of the first name.
  const variables = parseEnv(readFileSync('.env', 'utf8').trim()) as Record<string, string>;
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}
