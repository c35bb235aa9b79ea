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
