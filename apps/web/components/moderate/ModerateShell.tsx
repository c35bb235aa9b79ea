import type { ReactNode } from 'react';
import '../../styles/moderate.css';
import { Tabs } from '../parts';
import { Shell } from '../Shell';

const SECTIONS = {
  Review: '/moderate',
  Learning: '/moderate/learning',
  Hidden: '/moderate/hidden',
  'Audit log': '/moderate/log',
};

export function ModerateShell({
  section,
  children,
}: {
  section: keyof typeof SECTIONS;
  children: ReactNode;
}): ReactNode {
  const tabs = Object.entries(SECTIONS).map(([label, href]) => ({
    label,
    href,
    isCurrent: label === section,
  }));
  return (
    <Shell title={`${section} · Moderate`}>
      <h1 className="visually-hidden">Moderate: {section}</h1>
      <Tabs label="Moderate" tabs={tabs} />
      {children}
    </Shell>
  );
}
