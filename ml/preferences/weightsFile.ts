import { Packr } from 'msgpackr';
import type { Weights } from './model';

// These options bring typed arrays and maps back as they were.
const packr = new Packr({ moreTypes: true, mapsAsObjects: false });

export function packWeights(weights: Weights): Uint8Array {
  return packr.pack(weights);
}

export function unpackWeights(bytes: Uint8Array): Weights {
  return packr.unpack(bytes) as Weights;
}
