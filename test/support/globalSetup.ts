import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    scratch: string;
  }
}

export default function setup(project: TestProject) {
  // Commands and worker threads run from `dist`, so it must match the source.
  execFileSync(process.execPath, ['scripts/buildCommand.mjs'], { stdio: 'inherit' });
  const scratch = mkdtempSync(join(tmpdir(), 'unbury-test-'));
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
