import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import type { StartOptions } from '../../test/support/programs';
import { COMMAND, measure, startMeasured, type Started } from './processes';
import { millisecondsOf } from './timing';

export interface Site {
  server: Started;
  /** The body of a response that must be a success, asked for as a visitor. */
  visit(path: string): Promise<string>;
  /** The same as an admin. With a body it is a POST. */
  administer(path: string, body?: object): Promise<string>;
  time(path: string): Promise<number>;
}

/** `unbury serve`, with a new admin. */
export async function startSite(data: string, options?: StartOptions): Promise<Site> {
  const admin = [`${randomUUID()}@example.org`, '--role', 'admin', '--data', data];
  await measure(COMMAND, ['users', 'add', ...admin]);
  const key = (await measure(COMMAND, ['users', 'key', ...admin])).stdout.trim();
  const server = startMeasured(COMMAND, ['serve', '--port', '0', '--data', data], options);
  const origin = await server.printed(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);

  async function ask(path: string, headers: Record<string, string>, body?: object): Promise<string> {
    const response = await request(origin + path, {
      method: body ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(body),
    });
    const text = await response.body.text();
    if (response.statusCode >= 300)
      throw new Error(`${path.slice(0, 100)} gave status ${response.statusCode}: ${text.slice(0, 300)}`);
    return text;
  }

  return {
    server,
    visit: (path) => ask(path, {}),
    administer: (path, body) =>
      ask(path, { authorization: `Bearer ${key}`, 'content-type': 'application/json' }, body),
    time: (path) => millisecondsOf(() => ask(path, {})),
  };
}

export function searchApi(query: string): string {
  return `/api/v1/search?q=${encodeURIComponent(query)}`;
}

/** What moderators and admins open. */
export const STAFF_PATHS = [
  '/api/v1/review',
  '/moderate',
  '/moderate/learning',
  '/admin',
  '/admin/health',
  '/admin/takedowns?q=nobody',
  '/api/metrics',
];
