import type { ReactNode } from 'react';

/** Outlines on a grid of 16. */
const OUTLINES = {
  search: 'M7 12A5 5 0 1 0 7 2a5 5 0 0 0 0 10Zm3.6-1.4L14 14',
  check: 'm3 8.5 3.2 3.2L13 4.8',
  spark: 'M8 2c.5 3.6 2.4 5.5 6 6-3.6.5-5.5 2.4-6 6-.5-3.6-2.4-5.5-6-6 3.6-.5 5.5-2.4 6-6Z',
  outward: 'M5 11l6-6M5.5 5H11v5.5',
  reply: 'M6 3.5 2.5 7 6 10.5M2.5 7H9a4.5 4.5 0 0 1 4.5 4.5v1',
  thumb:
    'M5 7v6.5H2.5V7H5Zm0 0 2.5-5c1.3 0 2 1 1.7 2.2L8.8 6h3.4c.9 0 1.5.8 1.3 1.7l-1 4.6c-.2.7-.7 1.2-1.4 1.2H5',
  thread: 'M2.5 3h11v8H7l-3 2.5V11H2.5V3Z',
  feed: 'M3 3a10 10 0 0 1 10 10M3 7.5A5.5 5.5 0 0 1 8.5 13M3.5 12.5h0',
  theme: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12ZM8 2v12M10.3 2.6v10.8M12.3 4v8',
} as const;

/** Decoration: the words beside it carry the meaning. */
export function Icon({ name }: { name: keyof typeof OUTLINES }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}
