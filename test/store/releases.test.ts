import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '#core/paths';
import { readSettings } from '#core/settings';
import { closeServices, createServices } from '#services/index';
import { openInstallation } from '#services/installation';
import { signIn } from '../support/accounts';
import { scratchFolder } from '../support/processes';
import { startTestSite } from '../support/site';
import { ADMIN, contentsOf } from './releases/contents';

const RELEASES = packagePath('test/store/releases/fixtures');

it.each(readdirSync(RELEASES))('a data folder of version %s opens whole', async (version) => {
  const unpacked = (name: string) => gunzipSync(readFileSync(join(RELEASES, version, `${name}.gz`)));
  const data = scratchFolder();
  writeFileSync(join(data, 'unbury.db'), unpacked('unbury.db'));
  const { admin, key, contents } = JSON.parse(unpacked('contents.json').toString());
  expect(Object.values(contents).flat().length).toBeGreaterThan(50);

  const installation = await openInstallation(readSettings({ data }, {}));
  const services = createServices(installation);
  expect(await contentsOf(services, admin)).toMatchObject(contents);
  await closeServices(services);
  await installation.close();

  const site = await startTestSite({ data });
  onTestFinished(async () => void (await site.stop()));
  const found = async (headers: Record<string, string>) =>
    (await (await site.request('/api/v1/search?q=spare+key+mat', { headers })).json()).results.map(
      ({ title }) => title,
    );
  const session = await signIn(site, ADMIN);
  await expect.poll(() => found(session)).toContain('Spare key');
  expect(await found({ authorization: `Bearer ${key}` })).not.toContain('Spare key');
});
