/** Decides how a forum is to be read, and how much of it an address stands for. */
import { GENERIC, type Profile, type Start } from '#core/crawl';
import { factsOf } from '#core/outcomes';
import { Refusal } from '../fetch/refusal';
import { learnSite } from '../learn/learnSite';
import { plainPlace } from '../learn/patterns';
import { detectEngine, engineNamed, type Engine, type Page } from '../read';
import { siteNameOf } from '../read/title';
import { Guide } from './guide';
import type { Loader } from './loader';
import { findSample, type Sampling } from './sample';

export interface Question {
  /** As the admin gave it. */
  url: string;
  /** An engine's name or `generic`, in place of detection. */
  engine?: string;
  leftOutBoards: string[];
}

export interface Finding extends Sampling {
  profile: Profile;
  start: Start;
}

/** Undefined if neither an engine nor the page's own links lead to a thread. */
export async function recognise(
  loader: Loader,
  page: Page,
  question: Question,
): Promise<Finding | undefined> {
  const engine = question.engine ? engineNamed(question.engine) : detectEngine(page);
  const known = await byEngine(loader, engine, page, question);
  if (known) return known;

  const learned = await learnSite(loader, page, engine);
  if (!learned) return undefined;
  // A site's home page may belong to other software than the forum that it links to.
  if (!question.engine && !engine && learned.start.kind === 'forum') {
    const thread = await loader.load(learned.sample.request).catch(() => undefined);
    const linked = thread && (await byEngine(loader, detectEngine(thread.page), thread.page, question, true));
    if (linked?.sample) return linked;
  }
  const { root, listings, patterns } = learned;
  const profile: Profile = {
    root,
    listings,
    patterns,
    title: siteNameOf(page),
    engine: engine?.name ?? GENERIC,
    ...networkFacts(loader),
  };
  const start = { ...learned.start, given: question.url };
  const sampling = await findSample(loader, new Guide(profile), { ...learned.sample, kind: 'thread' }, []);
  return checked({ profile, start, ...sampling });
}

async function byEngine(
  loader: Loader,
  engine: Engine | undefined,
  page: Page,
  question: Question,
  isWhole = false,
): Promise<Finding | undefined> {
  if (!engine || engine.readsThreadsOnly) return undefined;
  const { name: title, ...site } = engine.site(page);
  const boardNames = { ...site.boardNames, ...(await boardNamesOf(loader, engine, site.root)) };
  const profile: Profile = { ...site, title, boardNames, engine: engine.name, ...networkFacts(loader) };
  const guide = new Guide(profile);
  const whole = { kind: 'forum', key: '', url: site.root, request: site.root } as const;
  const start: Start = { ...((isWhole ? undefined : partOf(guide, page)) ?? whole), given: question.url };
  const sampling = await findSample(loader, guide, start, question.leftOutBoards);
  // Pages arrived and the engine saw nothing in them, or the API that it counts on is not there.
  const isDefeated = ['nothing-found', start.kind !== 'thread' && 'not-found'].includes(
    sampling.sampleFailure?.outcome ?? '',
  );
  return isDefeated ? undefined : checked({ profile, start, ...sampling });
}

/** Some APIs give only the id of a thread's board. Without the names a crawl still works. */
async function boardNamesOf(
  loader: Loader,
  { boardNames }: Engine,
  root: string,
): Promise<Record<string, string> | undefined> {
  const loaded = boardNames && (await loader.load(boardNames.request(root)).catch(() => undefined));
  return loaded && boardNames.read(loaded.page);
}

/** A thread that was asked for by its address, and cannot be read, is the admin's to hear of at once. */
function checked(finding: Finding): Finding {
  const failure = finding.start.kind === 'thread' ? finding.sampleFailure : undefined;
  if (failure && factsOf(failure.outcome).retry !== 'soon')
    throw new Refusal(failure.outcome, failure.detail);
  return finding;
}

function networkFacts({ fetcher, isRendering }: Loader): Pick<Profile, 'isPrivateNetwork' | 'isRendered'> {
  const { origin, isPrivateNetwork } = fetcher.access;
  return { isPrivateNetwork: isPrivateNetwork && fetcher.origin === origin, isRendered: isRendering };
}

/** The board or thread that a page shows. Any other page stands for the whole forum. */
function partOf(guide: Guide, page: Page): Omit<Start, 'given'> | undefined {
  const address = guide.classify(page.url);
  if (address.kind === 'front') return undefined;
  if ('key' in address) return address;
  const thread = guide.readThread(page, 1);
  // Articles and profiles read as threads too, but not by the engine's own markup.
  if (thread?.place && (address.kind === 'post' || thread.readBy !== GENERIC))
    return { ...thread.place, kind: 'thread' };
  // Where an add-on has rewritten the addresses, only the markup tells a board.
  const [listed] = guide.readListing(page, 1)?.threads ?? [];
  return listed && guide.classify(listed.url).kind === 'other'
    ? { ...plainPlace(page.url), kind: 'board' }
    : undefined;
}
