import type { SiteSettings } from '#core/api/site';
import { readMeta, writeMeta } from './meta';
import type { Store } from './store';

const DEFAULTS: SiteSettings = {
  name: 'Unbury',
  logo: null,
  isPrivate: false,
  openSignUp: false,
  embedOrigins: [],
};

/** Each setting has its own row, so that checking one does not read the logo. */
export function readSiteSetting<Name extends keyof SiteSettings>(
  store: Store,
  name: Name,
): SiteSettings[Name] {
  return readMeta<SiteSettings[Name]>(store, `site.${name}`) ?? DEFAULTS[name];
}

export function readSiteSettings(store: Store): SiteSettings {
  const names = Object.keys(DEFAULTS) as (keyof SiteSettings)[];
  return Object.fromEntries(names.map((name) => [name, readSiteSetting(store, name)])) as SiteSettings;
}

export function writeSiteSettings(store: Store, changes: Partial<SiteSettings>): void {
  store.transaction(() => {
    for (const [name, value] of Object.entries(changes)) {
      if (value !== undefined) writeMeta(store, `site.${name}`, value);
    }
  });
}
