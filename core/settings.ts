import { resolve } from 'node:path';
import { z } from 'zod';
import { UnburyError } from './errors';

const address = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({ protocol, error: `an address such as ${example}` });

const environmentSchema = z.object({
  UNBURY_DATA: z.string().default('unbury-data'),
  UNBURY_LOG: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'], 'debug, info, warn, error or silent')
    .default('warn'),
  UNBURY_URL: address(/^https?$/, 'https://answers.example.org').optional(),
  UNBURY_CONTACT: z
    .string()
    .regex(/^[ -~]{3,200}$/, 'an email or web address in plain ASCII')
    .optional(),
  UNBURY_BROWSER: z.string().optional(),
  UNBURY_MODEL: z.string().optional(),
  REDIS_URL: address(/^rediss?$/, 'redis://127.0.0.1:6379').optional(),
  MEILI_URL: address(/^https?$/, 'http://127.0.0.1:7700').optional(),
  MEILI_KEY: z.string().optional(),
});

/** Plain data, so that it can be handed to a worker thread. */
export interface Settings {
  dataFolder: string;
  logLevel: z.output<typeof environmentSchema>['UNBURY_LOG'];
  /** The address at which people reach the site, when a reverse proxy stands in front. */
  publicUrl?: string;
  /** How a forum's owner can reach the operator. It goes into the user agent. */
  contact?: string;
  /** A Chromium executable, where none is on PATH. */
  browserPath?: string;
  /** A model file from `unbury train`, to label with in place of the shipped one. */
  model?: string;
  redisUrl?: string;
  meilisearch?: { url: string; key?: string };
}

/** The one place where settings are read and checked. An empty variable counts as unset. */
export function readSettings(
  options: { data?: string } = {},
  environment: NodeJS.Dict<string> = process.env,
): Settings {
  // A script's unset variable would otherwise make the working folder the data folder.
  if (options.data === '') throw new UnburyError('usage', '--data is empty; name a folder, or leave it out.');
  const parsed = environmentSchema.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== '')),
  );
  if (!parsed.success) {
    // The value stays out of the message, since it may hold a password.
    const [issue] = parsed.error.issues;
    throw new UnburyError(
      'usage',
      `${String(issue?.path[0])} is not valid; set it to ${issue?.message}, or unset it.`,
    );
  }
  const values = parsed.data;
  return {
    dataFolder: resolve(options.data ?? values.UNBURY_DATA),
    logLevel: values.UNBURY_LOG,
    publicUrl: values.UNBURY_URL,
    contact: values.UNBURY_CONTACT,
    browserPath: values.UNBURY_BROWSER,
    model: values.UNBURY_MODEL,
    redisUrl: values.REDIS_URL,
    meilisearch: values.MEILI_URL ? { url: values.MEILI_URL, key: values.MEILI_KEY } : undefined,
  };
}
