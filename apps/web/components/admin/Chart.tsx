import { scaleLinear } from 'd3-scale';
import { area } from 'd3-shape';
import type { ReactNode } from 'react';
import { formatDistance } from '#core/durations';
import { formatNumber } from '../../text/format';

const SIZE = 100;
const shortNumbers = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** A point without a value leaves a gap. */
export interface Point {
  at: number;
  value?: number;
}

interface ChartProps {
  heading: string;
  from: number;
  to: number;
  series: { label: string; points: Point[] }[];
}

/** Up to three lines over time, drawn on the server. The legend gives each one's peak in words. */
export function Chart({ heading, from, to, series }: ChartProps): ReactNode {
  const summaries = series.map(({ label, points }) => {
    const values = points.flatMap(({ value }) => value ?? []);
    return { label, peak: Math.round(Math.max(0, ...values)) };
  });
  const x = scaleLinear([from, to], [0, SIZE]).clamp(true);
  const y = scaleLinear([0, Math.max(2, ...summaries.map(({ peak }) => peak * 1.05))], [SIZE, 0]).nice(3);
  const ticks = y.ticks(3).filter(Number.isInteger);
  const shape = area<Point>(
    ({ at }) => x(at),
    SIZE,
    ({ value = 0 }) => y(value),
  )
    .defined(({ value }) => value !== undefined)
    .digits(2);
  return (
    <figure className="card chart">
      <figcaption>
        <h3>{heading}</h3>
        <ul>
          {summaries.map(({ label, peak }) => (
            <li key={label}>
              {label} <small>peak</small> <b>{formatNumber(peak)}</b>
            </li>
          ))}
        </ul>
      </figcaption>
      <div className="chart-plot" aria-hidden="true">
        {ticks.map((tick) => (
          <span key={tick} style={{ top: `${y(tick)}%` }}>
            <i>{shortNumbers.format(tick)}</i>
          </span>
        ))}
        <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none">
          {series.map(({ label, points }) => (
            <g key={label}>
              <path className="chart-area" d={shape(points) ?? ''} />
              <path className="chart-line" d={shape.lineY1().y(({ value = 0 }) => y(value))(points) ?? ''} />
            </g>
          ))}
        </svg>
      </div>
      <p className="chart-times" aria-hidden="true">
        <span>{formatDistance(from, to)}</span>
        <span>now</span>
      </p>
    </figure>
  );
}
