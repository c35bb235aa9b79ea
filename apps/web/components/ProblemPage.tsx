import type { ReactNode } from 'react';
import type { Problem } from '../server/problems';
import { Shell } from './Shell';

export function ProblemPage({ status, heading, message }: Omit<Problem, 'code'>): ReactNode {
  return (
    <Shell title={heading}>
      <div className="empty">
        <p className="eyebrow">Error {status}</p>
        <h1>{heading}</h1>
        <p>{message}</p>
        <a className="button" href="/">
          Go to the front page
        </a>
      </div>
    </Shell>
  );
}
