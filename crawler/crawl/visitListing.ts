import { Refusal } from '../fetch/refusal';
import { excuseOf } from '../fetch/signs';
import { withoutSession } from '../read';
import { digestOf } from './digest';
import type { Guide } from './guide';
import type { Loader } from './loader';
import type { ListingVisit, VisitResult } from './visits';

/** Enough to notice a listing that goes round in a circle. */
const REMEMBERED_PAGES = 8;

/** Reads one page of a listing. The scheduler decides whether the next is worth a request. */
export async function visitListing(loader: Loader, guide: Guide, visit: ListingVisit): Promise<VisitResult> {
  const { number, seen } = visit.cursor ?? { number: 1, seen: [] };
  const { page, validators } = await loader.load(await allowedForm(loader, guide, visit.request), visit);
  const listing = guide.readListing(page, number);
  if (!listing || listing.threads.length + listing.boards.length === 0) {
    const excuse = excuseOf(page);
    if (excuse || !listing) throw new Refusal(excuse?.outcome ?? 'nothing-found');
    return { outcome: 'read', listing: { ...listing, next: undefined } };
  }
  // Sub-boards are repeated above every page of threads.
  const digest = digestOf((listing.threads.length ? listing.threads : listing.boards).map(({ key }) => key));
  const isLast =
    seen.includes(digest) ||
    number >= loader.fetcher.limits.listingPages ||
    (listing.threads.length === 0 && !goesOnWithBoards(guide, page.url, listing.next, number));
  const next = listing.next && !isLast ? withoutSession(listing.next) : undefined;
  const nextCursor = {
    number: number + 1,
    seen: [...seen.slice(0, 1), ...seen.slice(1).slice(-REMEMBERED_PAGES), digest],
  };
  return { outcome: 'read', validators, listing: { ...listing, next, nextCursor } };
}

/** A front page may have several pages of boards. Any other "next" on a page without threads is a calendar's or the like. */
function goesOnWithBoards(guide: Guide, url: string, next: string | undefined, number: number): boolean {
  if (guide.classify(url).kind === 'board') return number === 1;
  return (
    next !== undefined && (guide.profile.patterns !== undefined || guide.classify(next).kind === 'front')
  );
}

/** Where robots.txt closes only the API, the board's own page will do. */
async function allowedForm(loader: Loader, guide: Guide, request: string): Promise<string> {
  if ((await loader.fetcher.robots()).allows(request)) return request;
  const address = guide.classify(request);
  return address.kind === 'board' && address.request === request ? address.url : request;
}
