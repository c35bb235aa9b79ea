import type { ReactNode } from 'react';
import '../../styles/account.css';
import '../../styles/admin.css';
import '../../styles/adminForums.css';
import '../../styles/adminHealth.css';
import { Tabs } from '../parts';
import { Shell } from '../Shell';

const SECTIONS = {
  Forums: '/admin',
  Health: '/admin/health',
  Searches: '/admin/searches',
  Takedowns: '/admin/takedowns',
  Data: '/admin/data',
  People: '/admin/people',
  'API keys': '/admin/keys',
  Site: '/admin/site',
};

interface AdminShellProps {
  section: keyof typeof SECTIONS;
  /** By default the section's name. */
  heading?: string;
  /** Under the heading. */
  about?: ReactNode;
  /** Beside the heading. */
  actions?: ReactNode;
  children: ReactNode;
}

export function AdminShell({
  section,
  heading = section,
  about,
  actions,
  children,
}: AdminShellProps): ReactNode {
  const tabs = Object.entries(SECTIONS).map(([label, href]) => ({
    label,
    href,
    isCurrent: label === section,
  }));
  return (
    <Shell title={`${heading} · Admin`}>
      <div className="admin">
        <Tabs label="Admin" tabs={tabs} />
        <header className="page-head">
          <div>
            <h1>{heading}</h1>
            {about && <div className="meta">{about}</div>}
          </div>
          {actions}
        </header>
        {children}
      </div>
    </Shell>
  );
}
