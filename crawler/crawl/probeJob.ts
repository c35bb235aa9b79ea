import { setTimeout as sleep } from 'node:timers/promises';
import { GENERIC, isLeftOut, type KeptPage, type Profile, type Start } from '#core/crawl';
import { factsOf, type Ending } from '#core/outcomes';
import { Fetcher, LONGEST_WAIT_MS, type Access, type Traffic } from '../fetch/fetcher';
import { SYSTEM_NETWORK } from '../fetch/network';
import { endingOf, Refusal } from '../fetch/refusal';
import { excuseOf } from '../fetch/signs';
import { learnSite } from '../learn/learnSite';
import {
  detectEngine,
  engineNamed,
  parsePage,
  type Engine,
  type Page,
  type Place,
  type ThreadPage,
} from '../read';
import { looksScripted } from '../render/looksScripted';
import { Guide } from './guide';
import { Loader } from './loader';
import { visitListing } from './visitListing';
import { visitThread } from './visitThread';

export interface ProbeInput {
  url: string;
  access: Omit<Access, 'origin' | 'isPrivateNetwork' | 'robots'>;
  /** An engine's name or `generic`, in place of detection. */
  engine?: string;
  leftOutBoards: string[];
}

export interface Probed {
  profile: Profile;
  start: Start;
  sitemaps: string[];
  /** The names of those that the start page shows. */
  boards: string[];
  /** The first page of a thread, if one could be read. */
  sample?: ThreadPage & { place: Place };
  /** Why there is no sample, if that is known. */
  sampleFailure?: Ending;
  /** `owner` is the key of a page's thread, or else the request for it. */
  kept: (KeptPage & { owner: string })[];
}

export interface ProbeOutput {
  found: Probed | Ending;
  origin: string;
  traffic: Traffic;
}

type Finding = Pick<Probed, 'profile' | 'start' | 'sample' | 'sampleFailure'>;

/** Only the search for a sample thread ends at this time. */
const SAMPLE_BUDGET_MS = 15_000;
const SAMPLE_LISTINGS = 4;
const SAMPLE_THREADS = 3;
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
  const page = await loadStart(loader, input.url);
  fetcher.moveTo(page.url);
  if (fetcher.access.credential && fetcher.origin !== fetcher.access.origin)
    throw new Refusal('redirected-away', fetcher.origin);

  const engine = input.engine ? engineNamed(input.engine) : detectEngine(page);
  const known = engine && !engine.readsThreadsOnly ? await byEngine(loader, engine, page, input) : undefined;
  let finding: Finding | undefined = known?.isDefeated ? undefined : known;
  finding ??= await byLearning(loader, engine, page, input);
  if (!finding && loader.kept.some(({ url, source }) => looksScripted(parsePage({ url, body: source })))) {
    await loader.startRendering();
    const rendered = (await loader.load(input.url)).page;
    const again = engine && known ? await byEngine(loader, engine, rendered, input) : undefined;
    finding = again?.sample ? again : await byLearning(loader, engine, rendered, input);
  }
  if (!finding) throw new Refusal(excuseOf(page)?.outcome ?? 'nothing-found');

  const guide = new Guide(finding.profile);
  const kept = loader.kept.map((page) => {
    const address = finding.start.kind === 'thread' ? finding.start : guide.classify(page.url);
    return { ...page, owner: address.kind === 'thread' ? address.key : page.request };
  });
  const { profile, start, sample, sampleFailure } = finding;
  const listed = guide.readListing((await loader.load(input.url)).page, 1)?.boards ?? [];
  const boards = new Set([
    ...listed.flatMap(({ name }) => name || []),
    ...Object.values(profile.boardNames ?? {}),
  ]);
  const { sitemaps } = await fetcher.robots();
  return { profile, start, sample, sampleFailure, kept, sitemaps, boards: [...boards] };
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

function commonFacts({ fetcher, isRendering }: Loader): Pick<Profile, 'isPrivateNetwork' | 'isRendered'> {
  const { origin, isPrivateNetwork } = fetcher.access;
  return { isPrivateNetwork: isPrivateNetwork && fetcher.origin === origin, isRendered: isRendering };
}

/** `isDefeated` says that pages arrived in which the engine found nothing. */
async function byEngine(
  loader: Loader,
  engine: Engine,
  page: Page,
  input: ProbeInput,
): Promise<Finding & { isDefeated: boolean }> {
  const { name: title, ...site } = engine.site(page);
  const profile: Profile = { ...site, title, engine: engine.name, ...commonFacts(loader) };
  const guide = new Guide(profile);
  const start = startOf(guide, page, input.url);
  const { sample, endings } = await findSample(loader, guide, start, input.leftOutBoards);
  const [first] = endings;
  if (
    start.kind === 'thread' &&
    first &&
    first.outcome !== 'nothing-found' &&
    !factsOf(first.outcome).trouble
  )
    throw new Refusal(first.outcome, first.detail);
  const isDefeated =
    !sample && endings.length > 0 && endings.every(({ outcome }) => outcome === 'nothing-found');
  return { profile, start, sample, sampleFailure: first, isDefeated };
}

function startOf(guide: Guide, page: Page, given: string): Start {
  const address = guide.classify(page.url);
  if (address.kind === 'board' || address.kind === 'thread') return { ...address, given };
  const place = address.kind === 'front' ? undefined : guide.readThread(page, 1)?.place;
  // Articles and profiles may read as threads, but only at an address that the engine knows is it surely one.
  if (
    place &&
    (address.kind === 'post' || guide.classify(place.url).kind === 'thread' || !isFolder(page.url))
  )
    return { ...place, kind: 'thread', given };
  const { root } = guide.profile;
  return { kind: 'forum', key: '', url: root, request: root, given };
}

function isFolder(url: string): boolean {
  return /\/(?:index\.\w+)?$/.test(url) && !/\d/.test(new URL(url).pathname);
}

async function byLearning(
  loader: Loader,
  engine: Engine | undefined,
  page: Page,
  input: ProbeInput,
): Promise<Finding | undefined> {
  const learned = await learnSite(loader, page, engine);
  if (!learned) return undefined;
  const profile: Profile = { ...learned.site, engine: engine?.name ?? GENERIC, ...commonFacts(loader) };
  const start = { ...learned.start, given: input.url };
  const { thread } = await visitThread(
    loader,
    new Guide(profile),
    { kind: 'thread', place: learned.sample },
    1,
  ).catch((error: unknown) => {
    if (start.kind === 'thread') throw error;
    return { thread: undefined };
  });
  return { profile, start, sample: thread?.pages[0] && { ...thread.pages[0], place: thread.place } };
}

/** Walks down from the start to a thread. The crawl would make these requests anyway. */
async function findSample(
  loader: Loader,
  guide: Guide,
  start: Start,
  leftOut: readonly string[],
): Promise<{ sample?: Probed['sample']; endings: Ending[] }> {
  const endings: Ending[] = [];
  const mayGoOn = (): boolean =>
    loader.hasTime && !endings.some(({ outcome }) => factsOf(outcome).retry === 'soon');
  const listings =
    start.kind === 'forum' ? [...guide.profile.listings] : start.kind === 'board' ? [start.request] : [];
  let places: Place[] = start.kind === 'thread' ? [start] : [];
  for (let index = 0; index < SAMPLE_LISTINGS && places.length === 0 && mayGoOn(); index++) {
    const request = listings[index];
    if (!request) break;
    const result = await visitListing(loader, guide, { kind: 'listing', request }).catch(endingOf);
    const listing = 'listing' in result ? result.listing : undefined;
    if (!listing) endings.push(result);
    else if (index === 0 && start.kind === 'forum' && listing.threads.length + listing.boards.length === 0)
      endings.push({ outcome: 'nothing-found' });
    listings.push(
      ...(listing?.boards ?? [])
        .filter(({ name }) => !isLeftOut(name, leftOut))
        .map((board) => board.request),
    );
    if (listing && !isLeftOut(listing.name, leftOut))
      places = listing.threads.toSorted((a, b) => (b.activeAt ?? '').localeCompare(a.activeAt ?? ''));
  }
  for (const place of places.slice(0, SAMPLE_THREADS)) {
    if (!mayGoOn()) break;
    const result = await visitThread(loader, guide, { kind: 'thread', place }, 1).catch(endingOf);
    const thread = 'thread' in result ? result.thread : undefined;
    if (thread?.pages[0]) return { sample: { ...thread.pages[0], place: thread.place }, endings: [] };
    endings.push(result);
  }
  return { endings };
}
