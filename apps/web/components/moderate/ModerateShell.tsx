import type { ReactNode } from 'react';
import '../../styles/moderate.css';
import { SectionShell, type SectionProps } from '../SectionShell';

const SECTIONS = {
  Review: '/moderate',
  Learning: '/moderate/learning',
  Hidden: '/moderate/hidden',
  'Audit log': '/moderate/log',
};

export function ModerateShell(props: SectionProps<keyof typeof SECTIONS>): ReactNode {
  return <SectionShell area="Moderate" paths={SECTIONS} {...props} />;
}
