import type { ComponentProps, ReactNode } from 'react';
import { formatDistance } from '#core/durations';
import { ACCOUNT_ROLES } from '#core/viewer';
import { ApiForm } from '../ApiForm';

export const ROLE_OPTIONS = ACCOUNT_ROLES.map(
  (role) => [role, role.charAt(0).toUpperCase() + role.slice(1)] as const,
);

/** Such as "3 minutes ago" or "in 2 days". */
export function When({ time }: { time: string | number }): ReactNode {
  const date = new Date(time);
  return (
    <time dateTime={date.toISOString()} title={date.toUTCString()}>
      {formatDistance(date.getTime())}
    </time>
  );
}

type ActionProps = ComponentProps<typeof ApiForm> & {
  /** The button's classes. */
  look?: string;
  /** What it acts on, for those who cannot see which row it is in. */
  subject?: string;
};

/** One button that calls one route. */
export function Action({ look = 'small', subject, children, ...form }: ActionProps): ReactNode {
  return (
    <ApiForm className="action" {...form}>
      <button className={`button ${look}`}>
        {children}
        {subject && <span className="visually-hidden">: {subject}</span>}
      </button>
    </ApiForm>
  );
}

export function Figures({ figures }: { figures: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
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
