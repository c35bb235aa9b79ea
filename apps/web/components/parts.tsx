import type { ReactNode } from 'react';
import type { Judgment } from '#core/judgment';
import { webAddress } from '../text/addresses';
import { formatDay, formatNumber } from '../text/format';
import { Icon } from './Icon';

export function Badge({ badge }: Pick<Judgment, 'badge'>): ReactNode {
  if (!badge) return null;
  return badge === 'accepted' ? (
    <span className="badge good" title="A person marked this reply as the solution">
      <Icon name="check" />
      Accepted
    </span>
  ) : (
    <span className="badge gold" title="The model’s guess at the reply that worked">
      <Icon name="spark" />
      Likely fix
    </span>
  );
}

export function Day({ time }: { time?: string }): ReactNode {
  const day = time && formatDay(time);
  return day ? <time dateTime={time}>{day}</time> : null;
}

/** Text with the ranges marked. They are offsets, so no markup passes through. */
export function Highlighted({ text, ranges }: { text: string; ranges: [number, number][] }): ReactNode {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const [start, end] of ranges) {
    if (start < done) continue;
    parts.push(text.slice(done, start), <mark key={start}>{text.slice(start, end)}</mark>);
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** A link to a forum. With an address that is not a web address, nothing. */
export function OutwardLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const address = webAddress(href);
  if (!address) return null;
  return (
    <a className="outward" href={address} rel="noreferrer">
      {children}
      <Icon name="outward" />
    </a>
  );
}

export function Notice({
  tone,
  children,
}: {
  tone?: 'good' | 'warning' | 'danger';
  children: ReactNode;
}): ReactNode {
  return <div className={`notice ${tone ?? ''}`}>{children}</div>;
}

export function Empty({ heading, children }: { heading: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{heading}</h2>
      {children}
    </div>
  );
}

interface ShortListProps<Item> {
  items: Item[];
  shown: number;
  list: (some: Item[]) => ReactNode;
}

/** The first few of a list, with the rest folded under them. */
export function ShortList<Item>({ items, shown, list }: ShortListProps<Item>): ReactNode {
  return (
    <>
      {list(items.slice(0, shown))}
      {items.length > shown && (
        <details className="more-options">
          <summary>{formatNumber(items.length - shown)} more</summary>
          {list(items.slice(shown))}
        </details>
      )}
    </>
  );
}

interface TabsProps {
  label: string;
  tabs: { label: string; href: string; isCurrent: boolean }[];
  /** A small switch, not a strip across the page. */
  isSwitch?: boolean;
}

export function Tabs({ label, tabs, isSwitch }: TabsProps): ReactNode {
  return (
    <nav className={isSwitch ? 'switch' : 'tabs'} aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={tab.href} aria-current={tab.isCurrent ? 'page' : undefined}>
          {tab.label}
        </a>
      ))}
    </nav>
  );
}

interface PagerProps {
  page: number;
  pageCount: number;
  hrefOf: (page: number) => string;
}

const PAGES_LINKED = 5;

export function Pager({ page, pageCount, hrefOf }: PagerProps): ReactNode {
  if (pageCount < 2) return null;
  const first = Math.max(1, Math.min(page - Math.floor(PAGES_LINKED / 2), pageCount - PAGES_LINKED + 1));
  const numbers = Array.from({ length: Math.min(PAGES_LINKED, pageCount) }, (_, index) => first + index);
  return (
    <nav className="pager" aria-label="Pages">
      {page > 1 && (
        <a href={hrefOf(Math.min(page - 1, pageCount))} rel="prev">
          Previous
        </a>
      )}
      {numbers.map((number) => (
        <a
          key={number}
          href={hrefOf(number)}
          aria-label={`Page ${number}`}
          aria-current={number === page ? 'page' : undefined}
        >
          {number}
        </a>
      ))}
      {page < pageCount && (
        <a href={hrefOf(page + 1)} rel="next">
          Next
        </a>
      )}
    </nav>
  );
}
