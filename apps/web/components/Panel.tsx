import type { ReactNode } from 'react';

interface PanelProps {
  heading: string;
  /** What the panel is for. */
  about?: ReactNode;
  children: ReactNode;
}

/** A part of a settings page: what it is on one side, its controls on the other. */
export function Panel({ heading, about, children }: PanelProps): ReactNode {
  return (
    <section className="panel" aria-label={heading}>
      <header>
        <h2>{heading}</h2>
        {about && <p>{about}</p>}
      </header>
      <div className="card stack">{children}</div>
    </section>
  );
}

interface EntryProps {
  title: ReactNode;
  facts: ReactNode;
  /** Controls, at the row's end. */
  children?: ReactNode;
}

/** A row of a `ul.entries`. */
export function Entry({ title, facts, children }: EntryProps): ReactNode {
  return (
    <li>
      <div className="entry-text">
        <p className="entry-title">{title}</p>
        <p className="meta">{facts}</p>
      </div>
      {children}
    </li>
  );
}
