import { readFileSync } from 'node:fs';
import { parsePage } from '#crawler/read/index';

export const ROOT = 'https://mend.test/help/';
export const NOW = new Date('2024-06-12T10:20:30Z');

export function fixture(name: string) {
  return readFileSync(new URL(`fixtures/${name}.html`, import.meta.url), 'utf8');
}

/** A page at a path below the root. Anything but a string is served as JSON. */
export function pageAt(path: string, body: unknown) {
  return parsePage({
    url: new URL(path, ROOT).href,
    body: typeof body === 'string' ? body : JSON.stringify(body),
    fetchedAt: NOW,
  });
}
