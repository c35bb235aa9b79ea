import type { ReactNode } from 'react';

/** The upper edge of each layer, from the top down, as x and y pairs. */
const LAYERS = [
  '0 30 190 18 330 27 520 14 700 26 815 21 1010 31 1180 16 1330 25 1540 12 1730 27 1890 19 2100 30 2400 16',
  '0 55 150 46 370 56 560 41 690 52 880 47 1040 58 1230 44 1390 53 1570 42 1700 54 1930 45 2140 57 2400 44',
  '0 80 210 72 400 81 600 70 760 79 930 73 1110 82 1270 72 1430 79 1610 70 1790 80 1980 73 2190 81 2400 72',
  '0 103 240 98 450 104 640 97 850 103 1060 98 1240 104 1420 98 1650 103 1850 97 2100 104 2400 98',
];

/** Layers of rock with a nugget half dug out: the picture under the front page's search box. */
export function Strata(): ReactNode {
  const layers = LAYERS.map((edge) => <path key={edge} d={`M${edge}V113H0Z`} />);
  return (
    <svg className="strata" viewBox="0 0 2400 112" preserveAspectRatio="xMidYMax slice" aria-hidden="true">
      {layers.slice(0, 2)}
      <g transform="translate(1300 62)">
        <path d="m-24 2 8-17 19-6 17 9 5 17-10 16h-29Z" fill="#e5a425" />
        <path d="m-24 2 8-17 19-6 4 17-12 14Z" fill="#f7c04a" />
        <path d="m3-21 17 9L7-4Z" fill="#fde3a3" />
      </g>
      {layers.slice(2)}
    </svg>
  );
}
