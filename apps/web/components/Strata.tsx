import type { ReactNode } from 'react';

const LAYERS = [
  'M0 34C140 8 260 10 420 30S700 58 900 34 1260 2 1440 26',
  'M0 58C160 36 280 38 440 54S720 76 920 56 1270 32 1440 52',
  'M0 84C170 66 300 66 460 78S740 94 940 80 1280 62 1440 78',
];

/** Layers of ground with one seam of gold: the picture under the front page's search box. */
export function Strata(): ReactNode {
  return (
    <svg className="strata" viewBox="0 0 1440 110" preserveAspectRatio="none" aria-hidden="true">
      {LAYERS.map((edge) => (
        <path key={edge} d={`${edge}V111H0Z`} />
      ))}
      <path className="seam" d={LAYERS[1]} />
    </svg>
  );
}
