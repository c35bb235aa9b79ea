import type { ReactNode } from 'react';
import type { Health } from '#core/api/health';
import { Notice } from '../parts';
import { When } from './parts';

/** What holds the background work up. */
export function Problems({ problems }: Pick<Health, 'problems'>): ReactNode {
  return problems.map(({ part, message, since }) => (
    <Notice key={part + message} tone="danger">
      {message}
      {since && (
        <>
          {' '}
          This began <When time={since} />.
        </>
      )}
    </Notice>
  ));
}
