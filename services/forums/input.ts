import type { z } from 'zod';
import { crawlSettingsSchema, type credentialSchema, type CrawlSettings } from '#core/api/forums';
import type { Credential } from '#core/crawl';
import { UnburyError } from '#core/errors';

/** The message names the field and never its value, which may be a credential. */
export function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UnburyError(
    'usage',
    `The setting ${String(issue?.path[0])} is not valid (${issue?.message}); correct it and try again.`,
  );
}

/** People leave out the scheme. */
export function parseAddress(text: string): URL {
  const typed = text.trim();
  const url = URL.parse(/^[a-z][\w+.-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol) || !(typed.includes('//') || /[.:]/.test(url.host)))
    throw new UnburyError('usage', 'That is no web address; give one such as https://forum.example.org/.');
  if (url.username || url.password)
    throw new UnburyError(
      'usage',
      'An address cannot hold a password; give the forum an Authorization header as its credential.',
    );
  url.hash = '';
  return url;
}

export function credentialOf(
  given: z.output<typeof credentialSchema> | null | undefined,
  stored?: Credential,
): Credential | undefined {
  if (!given) return given === null ? undefined : stored;
  return 'cookie' in given
    ? { name: 'cookie', value: given.cookie.replace(/^cookie:\s*/i, '') }
    : { name: given.header.toLowerCase(), value: given.value };
}

/** Takes the crawl's settings from among the changes, and keeps those that are not given. */
export function withChanges(settings: CrawlSettings, changes: Partial<CrawlSettings>): CrawlSettings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return crawlSettingsSchema.parse({ ...settings, ...Object.fromEntries(given) });
}

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
