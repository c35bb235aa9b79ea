import which from 'which';
import type { Settings } from '#core/settings';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

export function findBrowser({ browserPath }: Pick<Settings, 'browserPath'>): string | undefined {
  return (browserPath ? [browserPath] : PROGRAMS)
    .map((name) => which.sync(name, { nothrow: true }))
    .find((path) => path !== null);
}
