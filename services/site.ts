import { siteSettingsSchema, type SiteSettings } from '#core/api/site';
import { requireRole, type Viewer } from '#core/viewer';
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
      writeSiteSettings(store, siteSettingsSchema.partial().parse(changes));
      return readSiteSettings(store);
    },
    health: () => ({ status: pipeline.report()?.problems.length ? 'degraded' : 'ok', version }),
  };
}
