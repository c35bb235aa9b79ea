import { isLeftOut, type Start } from '#core/crawl';
import { factsOf, type Ending } from '#core/outcomes';
import { endingOf } from '../fetch/refusal';
import type { Place, ThreadPage } from '../read';
import type { Guide } from './guide';
import type { Loader } from './loader';
import { visitListing } from './visitListing';
import type { VisitResult } from './visits';
import { visitThread } from './visitThread';

export interface Sampling {
  /** The first page of a thread, if one could be read. */
  sample?: ThreadPage & { place: Place };
  /** Why there is none, if that is known. */
  sampleFailure?: Ending;
}

const MOST_LISTINGS = 4;
const MOST_THREADS = 3;

/** Walks down from the start to a recent thread. The crawl would make these requests anyway. */
export async function findSample(
  loader: Loader,
  guide: Guide,
  start: Omit<Start, 'given'>,
  leftOut: readonly string[],
): Promise<Sampling> {
  const endings: Ending[] = [];
  const mayGoOn = (): boolean =>
    loader.hasTime && !endings.some(({ outcome }) => factsOf(outcome).retry === 'soon');
  const attempt = (visit: Promise<VisitResult>): Promise<VisitResult> => visit.catch(endingOf);

  const listings: string[] = { forum: [...guide.profile.listings], board: [start.request], thread: [] }[
    start.kind
  ];
  let places: Place[] = start.kind === 'thread' ? [start] : [];
  for (const [index, request] of listings.entries()) {
    if (places.length > 0 || index >= MOST_LISTINGS || !mayGoOn()) break;
    const { listing, outcome, detail } = await attempt(
      visitListing(loader, guide, { kind: 'listing', request }),
    );
    if (!listing) {
      endings.push({ outcome, detail });
      continue;
    }
    const { threads, boards, name } = listing;
    if (index === 0 && start.kind === 'forum' && threads.length + boards.length === 0)
      endings.push({ outcome: 'nothing-found' });
    listings.push(...boards.flatMap((board) => (isLeftOut(board.name, leftOut) ? [] : board.request)));
    if (!isLeftOut(name, leftOut))
      places = threads.toSorted((a, b) => (b.activeAt ?? '').localeCompare(a.activeAt ?? ''));
  }
  for (const { key, url, request } of places.slice(0, MOST_THREADS)) {
    if (start.kind !== 'thread' && !mayGoOn()) break;
    const { thread, outcome, detail } = await attempt(
      visitThread(loader, guide, { kind: 'thread', place: { key, url, request } }, 1),
    );
    if (thread?.pages[0]) return { sample: { ...thread.pages[0], place: thread.place } };
    endings.push({ outcome, detail });
  }
  // A page that was refused says more than one that was empty.
  return { sampleFailure: endings.find(({ outcome }) => outcome !== 'nothing-found') ?? endings[0] };
}
