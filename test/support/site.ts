import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { SiteSettings } from '#core/api/site';
import { writeSiteSettings } from '#store/siteSettings';
import { openStore } from '#store/store';
import { scratchFolder, startUnbury, unbury } from './processes';

interface SiteOptions {
  /** Imported before the site starts. With no threads and no data, `serve` crawls the sample forum. */
  threads?: object[];
  settings?: Partial<SiteSettings>;
  data?: string;
  env?: Record<string, string>;
}

/** `unbury serve` on a free port. It uses the site as it was last built. */
export async function startTestSite({ threads, settings, data = scratchFolder(), env }: SiteOptions = {}) {
  if (threads) {
    const file = join(scratchFolder(), 'threads.jsonl');
    writeFileSync(file, threads.map((thread) => JSON.stringify(thread)).join('\n'));
    const { code, stderr } = await unbury(['import', file, '--data', data], { env });
    expect(code, stderr).toBe(0);
  }
  const changeSettings = async (changes: Partial<SiteSettings>) => {
    const store = await openStore(data);
    writeSiteSettings(store, changes);
    store.close();
  };
  if (settings) await changeSettings(settings);

  const server = startUnbury(['serve', '--port', '0', '--data', data], { env });
  const origin = await server.printed(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
  const request = (path: string, init?: RequestInit) => fetch(origin + path, { redirect: 'manual', ...init });
  return {
    ...server,
    origin,
    data,
    changeSettings,
    request,
    /** The JSON of a GET that must succeed. */
    async get(path: string) {
      const response = await request(path);
      expect(response.status, path).toBe(200);
      return response.json();
    },
    send: (method: string, path: string, body?: unknown, headers?: Record<string, string>) =>
      request(path, {
        method,
        body: JSON.stringify(body),
        headers: { 'content-type': 'application/json', ...headers },
      }),
  };
}

export type TestSite = Awaited<ReturnType<typeof startTestSite>>;
