import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file is one folder below the package root both as source (`core`) and when built (`dist`).
const packageRoot = fileURLToPath(new URL('..', import.meta.url));

/** A file that ships with the package, such as the model's weights or a worker thread's entry. */
export function packagePath(...segments: string[]): string {
  return join(packageRoot, ...segments);
}
