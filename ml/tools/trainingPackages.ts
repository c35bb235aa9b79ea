import { existsSync } from 'node:fs';
import { UnburyError } from '#core/errors';
import { packagePath } from '#core/paths';

/** Where `scripts/setUpTraining.mjs` installs what only training needs. */
export function trainingPath(...segments: string[]): string {
  return packagePath('.tools', 'training', ...segments);
}

export function hasTrainingTools(): boolean {
  return existsSync(trainingPath('node_modules/@tensorflow/tfjs-node/lib/napi-v8/tfjs_binding.node'));
}

export function requireTrainingTools(): void {
  if (hasTrainingTools()) return;
  throw new UnburyError(
    'unavailable',
    `Training needs TensorFlow and GloVe, which are not installed; run "node ${packagePath('scripts/setUpTraining.mjs')}" once.`,
  );
}
