import type { ReactNode } from 'react';
import { formatDistance } from '#core/durations';
import { ACCOUNT_ROLES } from '#core/viewer';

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
