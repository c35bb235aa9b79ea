import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { codeOf, messageOf, UnburyError } from '#core/errors';
import { packagePath } from '#core/paths';
import type { ModelFile } from './classifier';

/** The default model, then the paper's four. Each ships trained. */
export const MODEL_NAMES = ['thread', 'rnn', 'lstm', 'logistic', 'svm'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

export function versionOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
}

/** A shipped model by its name, or a file that `unbury train` wrote. */
export async function readModel(nameOrPath = 'thread'): Promise<ModelFile> {
  const isShipped = MODEL_NAMES.some((name) => name === nameOrPath);
  const bytes = await readFile(
    isShipped ? packagePath('ml', 'weights', `${nameOrPath}.model`) : nameOrPath,
  ).catch((error: unknown) => {
    const cause = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw new UnburyError(
      'not-found',
      `The model ${nameOrPath} ${cause}; name a model file or one of ${MODEL_NAMES.join(', ')}.`,
    );
  });
  return { version: versionOf(bytes), bytes };
}
