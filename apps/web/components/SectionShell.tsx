import type { ReactNode } from 'react';
import { Tabs } from './parts';
import { Shell } from './Shell';

export interface SectionProps<Section extends string> {
  section: Section;
  /** By default the section's name. */
  heading?: string;
  /** Under the heading. */
  about?: ReactNode;
  /** Beside the heading. */
  actions?: ReactNode;
  /** Leaves the heading to screen readers, on a page that needs the room. */
  isCompact?: boolean;
  children: ReactNode;
}

interface Area {
  area: string;
  /** Each section's path, by its name. */
  paths: Record<string, string>;
}

/** The frame of the admins' and the moderators' pages: a tab for each section, then a heading. */
export function SectionShell(props: SectionProps<string> & Area): ReactNode {
  const { area, paths, section, heading = section, about, actions, isCompact, children } = props;
  const tabs = Object.entries(paths).map(([label, href]) => ({ label, href, isCurrent: label === section }));
  return (
    <Shell title={`${heading} · ${area}`}>
      <div className="sections">
        <Tabs label={area} tabs={tabs} />
        <header className={isCompact ? 'visually-hidden' : 'page-head'}>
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
