import { siteSettingsSchema, type SiteSettings } from '#core/api/site';
import { requireRole, type Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import { readSiteSettings, writeSiteSettings } from '#store/siteSettings';
import { version } from '../package.json';
import type { ServiceContext } from './context';

export interface SiteHealth {
  /** `degraded` while background work is held up. Admins see why. */
  status: 'ok' | 'degraded';
  version: string;
}

export interface SiteService {
  /** For anyone, since the sign-in page of a private site shows its name too. */
  settings(): SiteSettings;
  update(viewer: Viewer, changes: Partial<SiteSettings>): SiteSettings;
  health(): SiteHealth;
}

export function createSiteService({ store, pipeline }: ServiceContext): SiteService {
  return {
    settings: () => readSiteSettings(store),
    update(viewer, changes) {
      requireRole(viewer, 'admin');
      store.transaction(() => {
        const before = readSiteSettings(store);
        writeSiteSettings(store, siteSettingsSchema.partial().parse(changes));
        for (const summary of describeChanges(before, readSiteSettings(store)))
          recordAction(store, viewer, { action: 'site.settings', summary });
      });
      return readSiteSettings(store);
    },
    health: () => ({ status: pipeline.report()?.problems.length ? 'degraded' : 'ok', version }),
  };
}

function describeChanges(before: SiteSettings, after: SiteSettings): string[] {
  const summaries: Record<keyof SiteSettings, string> = {
    name: `named the site ${after.name}`,
    logo: after.logo ? 'changed the logo' : 'removed the logo',
    isPrivate: `made the site ${after.isPrivate ? 'private' : 'public'}`,
    openSignUp: `${after.openSignUp ? 'opened' : 'closed'} sign-up`,
    embedOrigins: 'changed which sites may embed the search',
  };
  const names = Object.keys(summaries) as (keyof SiteSettings)[];
  return names.filter((name) => String(before[name]) !== String(after[name])).map((name) => summaries[name]);
}
