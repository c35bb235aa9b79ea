import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { pack, unpack } from 'msgpackr';
import { messageOf, UnburyError } from '#core/errors';
import { PreferenceModel } from './model';
import type { Tuple } from './tuples';
import { packWeights, unpackWeights } from './weightsFile';

const FILE = 'preferences.model';

/** The model knows a user only by their picks, so the tuples are kept with it. */
export interface Fitted {
  model: PreferenceModel;
  tuples: Tuple[];
}

export async function makeModelFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new UnburyError(
      'invalid',
      `${folder} cannot be made (${messageOf(error)}); choose another with --out.`,
    );
  });
}

export async function saveFitted(folder: string, { model, tuples }: Fitted): Promise<void> {
  const path = join(folder, FILE);
  await writeFile(`${path}.part`, gzipSync(pack({ weights: packWeights(model.weights), tuples })));
  await rename(`${path}.part`, path);
}

export async function loadFitted(folder: string): Promise<Fitted> {
  try {
    const { weights, tuples } = unpack(gunzipSync(await readFile(join(folder, FILE)))) as {
      weights: Uint8Array;
      tuples: Tuple[];
    };
    return { model: new PreferenceModel(unpackWeights(weights)), tuples };
  } catch (error) {
    throw new UnburyError(
      'invalid',
      `${folder} holds no readable model (${messageOf(error)}); make one with "unbury preferences fit".`,
    );
  }
}
