import { LRUCache } from 'lru-cache';
import type { CrawlSettings } from '#core/api/forums';
import { GENERIC, type Credential } from '#core/crawl';
import { UnburyError } from '#core/errors';
import { describeEnding, factsOf, type Ending } from '#core/outcomes';
import type { Probed } from '#crawler/crawl/probeJob';
import type { Traffic } from '#crawler/fetch/fetcher';
import { crawlsOnHost } from '#store/crawls';
import { readHost } from '#store/hosts';
import { inTurn, noteTraffic } from '#workers/crawl/hostTurns';
import type { ServiceContext } from '../context';

export interface Probe extends Probed {
  traffic: Traffic;
}

export interface ProbeRequest {
  url: URL;
  settings: CrawlSettings;
  credential?: Credential;
}

/** Throws one sentence if the address is no forum that may be crawled. A preview's findings serve the next call, once. */
export type Prober = (request: ProbeRequest, options?: { isPreview: boolean }) => Promise<Probe>;

const PREVIEW_LIFE_MS = 5 * 60_000;

export function refusalOf(subject: string, ending: Ending): UnburyError {
  return new UnburyError(
    factsOf(ending.outcome).retry === 'soon' ? 'unavailable' : 'invalid',
    describeEnding(subject, ending),
  );
}

export function createProber(context: ServiceContext): Prober {
  const previews = new LRUCache<string, Probe>({ max: 8, ttl: PREVIEW_LIFE_MS });
  return async (request, options) => {
    const key = JSON.stringify([request.url, request.settings.engine, request.credential]);
    const probe = (options?.isPreview ? undefined : previews.get(key)) ?? (await runProbe(context, request));
    previews.set(key, options?.isPreview ? probe : undefined);
    return probe;
  };
}

async function runProbe(
  context: ServiceContext,
  { url, settings, credential }: ProbeRequest,
): Promise<Probe> {
  const { store, pipeline } = context;
  const engine = settings.engine ?? undefined;
  if (engine !== undefined && engine !== GENERIC) await requireEngine(engine);
  const owed = crawlsOnHost(store, url.host).map(({ robotsDelayMs }) => robotsDelayMs);
  const delayMs = Math.max(settings.delaySeconds * 1000, readHost(store, url.host).slowedMs, ...owed);
  const access = { delayMs, contact: context.settings.contact, credential };
  const input = { url: url.href, access, engine, leftOutBoards: settings.leftOutBoards };
  const { found, origin, traffic } = await inTurn(store, url.host, delayMs, () =>
    pipeline.local.run('crawlProbe', input),
  );
  if (origin !== url.origin) noteTraffic(store, new URL(origin).host, delayMs, traffic);
  if ('outcome' in found) throw refusalOf(url.href, found);
  return { ...found, traffic };
}

export async function engineNames(): Promise<string[]> {
  return [...(await import('#crawler/read/index')).ENGINES.map(({ name }) => name), GENERIC];
}

async function requireEngine(name: string): Promise<void> {
  const names = await engineNames();
  if (!names.includes(name))
    throw new UnburyError('usage', `There is no engine "${name}"; choose one of ${names.join(', ')}.`);
}
