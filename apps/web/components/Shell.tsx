import { createHash } from 'node:crypto';
import type { ReactNode } from 'react';
import type { SearchRequest } from '#core/api/search';
import { hasRole, type Role } from '#core/viewer';
import { currentExchange, siteHost } from '../server/host';
import { currentViewer } from '../server/viewer';
import { AccountLink } from './account/AccountLink';
import { SearchBox } from './search/SearchBox';
import { ThemeSwitch } from './ThemeSwitch';

/** A link shows from its role up. The page behind it checks the role again. */
const NAVIGATION: { label: string; path: string; role: Role }[] = [
  { label: 'For you', path: '/for-you', role: 'visitor' },
  { label: 'Moderate', path: '/moderate', role: 'moderator' },
  { label: 'Admin', path: '/admin', role: 'admin' },
  { label: 'Help', path: '/help', role: 'visitor' },
];

interface ShellProps {
  /** For the browser's tab; the site's name follows it. */
  title?: string;
  /** The search that the header's box holds, with the filters that a new query keeps. */
  search?: Partial<SearchRequest>;
  /** Where the header's box sends a query. */
  searchAction?: string;
  /** Leaves the search box out of the header. */
  hasOwnSearch?: boolean;
  /** Stands above the content, at the window's full width. */
  hero?: ReactNode;
  children: ReactNode;
}

/** The frame of every page: title, header, navigation and footer. */
export async function Shell(props: ShellProps): Promise<ReactNode> {
  const { title, search: { q, forum, within, solved } = {}, searchAction, hasOwnSearch, hero } = props;
  const { name, logo } = siteHost().services.site.settings();
  const viewer = await currentViewer();
  const section = /^\/[^/?]*/.exec(currentExchange().path)?.[0];
  const logoPath = logo
    ? `/api/v1/logo?v=${createHash('sha256').update(logo).digest('hex').slice(0, 12)}`
    : '/icon.svg';
  return (
    <>
      <title>{title ? `${title} · ${name}` : name}</title>
      <link rel="icon" href={logoPath} />
      <link
        rel="search"
        type="application/opensearchdescription+xml"
        title={name}
        href="/api/v1/opensearch.xml"
      />
      <header className={hero ? 'site-header over-hero' : 'site-header'}>
        <a className="skip-link" href="#content">
          Skip to the content
        </a>
        <div className="page-width">
          <a className="brand" href="/">
            <img src={logoPath} alt="" height={28} />
            <span>{name}</span>
          </a>
          {!hasOwnSearch && <SearchBox action={searchAction} query={q} kept={{ forum, within, solved }} />}
          <nav aria-label="Site">
            {NAVIGATION.filter(({ role }) => hasRole(viewer, role)).map(({ label, path }) => (
              <a key={path} href={path} aria-current={path === section ? 'page' : undefined}>
                {label}
              </a>
            ))}
            <AccountLink viewer={viewer} section={section} />
            <ThemeSwitch />
          </nav>
        </div>
      </header>
      <main id="content">
        {hero}
        <div className="page-width page-body">{props.children}</div>
      </main>
      <footer className="site-footer">
        <div className="page-width">
          <p>Every post belongs to its author, and links back to its forum.</p>
          <p>
            <a href="/help">Search tips</a>
            <a href="/api/v1/openapi.json">API</a>
          </p>
        </div>
      </footer>
    </>
  );
}
