import { scaleLinear, scaleLog } from 'd3-scale';
import { line } from 'd3-shape';
import { escapeText } from 'entities';

export type Curves = Record<string, [x: number, accuracy: number][]>;

const WIDTH = 640;
const HEIGHT = 340;
const MARGIN = { top: 30, right: 70, bottom: 50, left: 55 };
const COLOURS = ['#b4500f', '#1f5fa8'];

/** Accuracy against something, as SVG. The axis is logarithmic, since both plots change most at their start. */
export function plot(curves: Curves, axis: string, ticks: number[]): string {
  const points = Object.values(curves).flat();
  const extent = (values: number[]): number[] => [Math.min(...values), Math.max(...values)];
  const x = scaleLog(extent(points.map(([at]) => at)), [MARGIN.left, WIDTH - MARGIN.right]);
  const y = scaleLinear(extent(points.map(([, accuracy]) => 100 * accuracy)), [
    HEIGHT - MARGIN.bottom,
    MARGIN.top,
  ]).nice();
  const text = (left: number, top: number, anchor: string, words: string | number, colour = '#333'): string =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}" fill="${colour}">${words}</text>`;
  const parts = [
    ...y
      .ticks(6)
      .map(
        (tick) =>
          `<path d="M${MARGIN.left} ${y(tick)}H${WIDTH - MARGIN.right}" stroke="#ddd"/>${text(MARGIN.left - 8, y(tick) + 4, 'end', `${tick}%`)}`,
      ),
    ...ticks
      .filter((tick) => tick <= x.domain()[1]!)
      .map((tick) => text(x(tick), HEIGHT - MARGIN.bottom + 20, 'middle', tick)),
    text(WIDTH / 2, HEIGHT - 8, 'middle', axis),
    text(MARGIN.left - 40, 14, 'start', 'Accuracy on the dev part'),
    ...Object.entries(curves).map(([name, curve], at) => {
      const placed = curve.map(([left, accuracy]): [number, number] => [x(left), y(100 * accuracy)]);
      const [endLeft, endTop] = placed.at(-1)!;
      return `<path d="${line()(placed)}" fill="none" stroke="${COLOURS[at]}" stroke-width="2"/>
        ${placed.map(([left, top]) => `<circle cx="${left}" cy="${top}" r="3" fill="${COLOURS[at]}"/>`).join('')}
        ${text(endLeft + 8, endTop + 4, 'start', name, COLOURS[at])}`;
    }),
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13" role="img" aria-label="Accuracy against ${axis}">${parts.join('')}</svg>`;
}

export interface Section {
  title: string;
  note: string;
  /** The first row is the header. */
  table?: (string | number)[][];
  svg?: string;
}

export function reportPage(title: string, sections: Section[]): string {
  const row = (cells: (string | number)[], at: number): string =>
    `<tr>${cells.map((cell) => `<${at ? 'td' : 'th'}>${escapeText(String(cell))}</${at ? 'td' : 'th'}>`).join('')}</tr>`;
  const body = sections.map(
    ({ title: heading, note, table, svg }) =>
      `<h2>${escapeText(heading)}</h2><p>${escapeText(note)}</p>${svg ?? ''}${table ? `<table>${table.map(row).join('')}</table>` : ''}`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${title}</title>
<style>body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem;color:#222}svg{max-width:40rem}
table{border-collapse:collapse;font-variant-numeric:tabular-nums}th,td{padding:.3rem 1rem .3rem 0;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}</style>
<main><h1>${title}</h1>${body.join('\n')}</main></html>`;
}
