import { existsSync } from 'node:fs';
import { describe, it } from 'vitest';
import { packagePath } from '#core/paths';
import { findProgram } from './programs';

export function sharedPath(...segments: string[]) {
  return packagePath('..', 'shared', ...segments);
}

export { findProgram };

const NEEDS = {
  shared: { met: () => existsSync(sharedPath('data')), remedy: 'put the evaluation data in ../shared' },
  valkey: { met: () => findProgram('valkey-server'), remedy: 'put valkey-server or micromamba on PATH' },
  meilisearch: { met: () => findProgram('meilisearch'), remedy: 'put meilisearch or micromamba on PATH' },
  chromium: {
    met: () => process.env.UNBURY_BROWSER ?? findProgram('chromium'),
    remedy: 'install chromium, or set UNBURY_BROWSER to a Chrome executable',
  },
};

/** A suite that says what it lacks. In CI a missing program fails it; the evaluation data is not ours to install. */
export function describeNeeding(needs: (keyof typeof NEEDS)[], name: string, suite: () => void) {
  const missing = needs.filter((need) => !NEEDS[need].met());
  if (missing.length === 0) return describe(name, suite);
  const reason = `"${name}" is skipped: ${missing.map((need) => NEEDS[need].remedy).join('; ')}.`;
  process.stderr.write(`${reason}\n`);
  const fails = Boolean(process.env.CI) && missing.some((need) => need !== 'shared');
  return describe(name, () => {
    it.skipIf(!fails)(reason, () => {
      throw new Error(reason);
    });
  });
}
