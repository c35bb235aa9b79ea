import type { ReactNode } from 'react';
import type { Viewer } from '#core/viewer';
import { currentExchange } from '../../server/host';
import { withQuery } from '../../text/addresses';

/** Signing in does not lead back to these. */
const DOORS = ['/sign-in', '/sign-up', '/set-up', '/invitation', '/reset-password'];

/** The header's way to one's account, or to signing in and coming back. */
export function AccountLink({ viewer, section = '/' }: { viewer: Viewer; section?: string }): ReactNode {
  const path = viewer.account ? '/account' : '/sign-in';
  const next = !viewer.account && section !== '/' && !DOORS.includes(section) && currentExchange().path;
  return (
    <a href={withQuery(path, { next })} aria-current={path === section ? 'page' : undefined}>
      {viewer.account ? 'Account' : 'Sign in'}
    </a>
  );
}
