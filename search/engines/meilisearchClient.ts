import { Meilisearch, MeilisearchApiError } from 'meilisearch';
import { isUnburyError, messageOf, UnburyError } from '#core/errors';
import type { Settings } from '#core/settings';
import { installationId } from '#store/meta';
import type { Store } from '#store/store';

export type MeilisearchSettings = NonNullable<Settings['meilisearch']>;

const CHECK_TIMEOUT_MS = 5000;

export function connectMeilisearch({ url, key }: MeilisearchSettings, timeoutMs: number): Meilisearch {
  // It sends a compressed answer in pieces, and the last one waits 40 ms for the others to be acknowledged.
  const requestInit = { headers: { 'accept-encoding': 'identity' } };
  return new Meilisearch({ host: url, apiKey: key, timeout: timeoutMs, requestInit });
}

/** Each installation has an index of its own, so that several can share a server. */
export function indexName(store: Store): string {
  return `unbury-${installationId(store)}`;
}

/** The server's version. It needs the key, so it proves that too. */
export async function checkMeilisearch(settings: MeilisearchSettings): Promise<string> {
  try {
    const { pkgVersion } = await connectMeilisearch(settings, CHECK_TIMEOUT_MS).getVersion();
    if (typeof pkgVersion !== 'string') throw new Error('it answers, but not as Meilisearch does');
    return pkgVersion;
  } catch (error) {
    throw explainFailure(error, settings);
  }
}

export function apiCodeOf(error: unknown): string | undefined {
  return error instanceof MeilisearchApiError ? error.cause?.code : undefined;
}

/** The index is gone, or is one without our settings. */
export function isWiped(error: unknown): boolean {
  return ['index_not_found', 'invalid_search_filter'].includes(apiCodeOf(error) ?? '');
}

export function explainFailure(error: unknown, { url }: MeilisearchSettings): UnburyError {
  if (isUnburyError(error)) return error;
  const server = `Meilisearch at ${new URL(url).origin}`;
  const code = apiCodeOf(error);
  const message =
    code === 'invalid_api_key' || code === 'missing_authorization_header'
      ? `${server} refused the key; set MEILI_KEY to its master key or an admin key.`
      : code
        ? `${server} failed (${messageOf(error).replace(/\.$/, '')}); see its log.`
        : `${server} cannot be reached; start it, correct MEILI_URL, or unset that to use the built-in index.`;
  return new UnburyError('unavailable', message, { cause: error });
}
