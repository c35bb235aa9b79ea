import type { ReactNode } from 'react';
import '../../styles/admin.css';
import '../../styles/adminForums.css';
import '../../styles/adminHealth.css';
import { SectionShell, type SectionProps } from '../SectionShell';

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

export function AdminShell(props: SectionProps<keyof typeof SECTIONS>): ReactNode {
  return <SectionShell area="Admin" paths={SECTIONS} {...props} />;
}
