import { setTimeout as sleep } from 'node:timers/promises';
import type { KeptPage } from '#core/crawl';
import type { Ending } from '#core/outcomes';
import { Fetcher, LONGEST_WAIT_MS, type Access, type Traffic } from '../fetch/fetcher';
import { SYSTEM_NETWORK } from '../fetch/network';
import { endingOf, Refusal } from '../fetch/refusal';
import { excuseOf } from '../fetch/signs';
import { parsePage, type Page } from '../read';
import { webUrl } from '../read/addresses';
import { select, selectOne } from '../read/dom';
import { looksScripted } from '../render/looksScripted';
import { Guide } from './guide';
import { Loader } from './loader';
import { recognise, type Finding, type Question } from './recognise';

export interface ProbeInput extends Question {
  access: Omit<Access, 'origin' | 'isPrivateNetwork' | 'robots'>;
}

export interface Probed extends Finding {
  sitemaps: string[];
  /** The names of those that the start page shows. */
  boards: string[];
  /** `owner` is the key of a page's thread, or else the request for it. */
  kept: (KeptPage & { owner: string })[];
}

export interface ProbeOutput {
  found: Probed | Ending;
  origin: string;
  traffic: Traffic;
}

/** Only the search for a sample thread ends at this time. */
const SAMPLE_BUDGET_MS = 15_000;
const START_ATTEMPTS = 3;

/** Works out from a few of its pages what a forum is and how to crawl it. */
export async function probe(input: ProbeInput): Promise<ProbeOutput> {
  const url = new URL(input.url);
  const isPrivateNetwork = await SYSTEM_NETWORK.isPrivate(url);
  const fetcher = new Fetcher({ ...input.access, origin: url.origin, isPrivateNetwork });
  const loader = new Loader(fetcher, SAMPLE_BUDGET_MS);
  loader.isKeeping = true;
  const found = await examine(loader, input).catch(endingOf);
  return { found, origin: fetcher.origin, traffic: fetcher.traffic };
}

async function examine(loader: Loader, input: ProbeInput): Promise<Probed> {
  const { fetcher } = loader;
  let page = await loadStart(loader, input.url);
  const forwarded = forwardedTo(page);
  if (forwarded) page = await loadStart(loader, forwarded);
  fetcher.moveTo(page.url);
  if (fetcher.access.credential && fetcher.origin !== fetcher.access.origin)
    throw new Refusal('redirected-away', fetcher.origin);

  const excuse = (): Ending | undefined => excuseOf(page);
  let finding = await recognise(loader, page, input);
  const isScripted = ({ url, source }: KeptPage): boolean => looksScripted(parsePage({ url, body: source }));
  if (!finding && !excuse() && loader.kept.some(isScripted)) {
    page = await loader.startRendering(page);
    finding = await recognise(loader, page, input);
  }
  if (!finding) throw new Refusal(excuse()?.outcome ?? 'nothing-found');

  const { profile, start, sample } = finding;
  profile.bodyKind = sample?.bodyKind;
  const guide = new Guide(profile);
  const kept = loader.kept.map((other) => {
    const address = start.kind === 'thread' ? start : guide.classify(other.url);
    return { ...other, owner: address.kind === 'thread' ? address.key : other.request };
  });
  const listed = start.kind === 'thread' ? [] : (guide.readListing(page, 1)?.boards ?? []);
  const boards = new Set([
    ...listed.flatMap(({ name }) => name || []),
    ...Object.values(profile.boardNames ?? {}),
  ]);
  return { ...finding, kept, sitemaps: (await fetcher.robots()).sitemaps, boards: [...boards] };
}

/** A busy server gets a second and a third chance, but a wrong address is reported at once. */
async function loadStart(loader: Loader, url: string): Promise<Page> {
  for (let attempt = 1; ; attempt++) {
    try {
      return (await loader.load(url, { mayLeave: true })).page;
    } catch (error) {
      const isBusy = ['rate-limited', 'server-error'].includes(endingOf(error).outcome);
      if (!isBusy || attempt === START_ATTEMPTS || loader.fetcher.waitMs > LONGEST_WAIT_MS) throw error;
      await sleep(attempt * 500);
    }
  }
}

/** Many sites have a front page that does nothing but send the browser on to the forum. */
function forwardedTo(page: Page): string | undefined {
  const refresh = selectOne(page, 'meta[http-equiv=refresh]')?.attribs.content ?? '';
  const target = /url\s*=\s*['"]?([^'"\s]+)/i.exec(refresh)?.[1];
  return target && select(page, 'a').length <= 1 ? webUrl(target, page.baseUrl)?.href : undefined;
}
