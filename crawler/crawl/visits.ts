/** What a crawl job is asked to visit, and what it found. All of it is JSON. */
import type { KeptPage, Profile, Validators } from '#core/crawl';
import type { Ending } from '#core/outcomes';
import type { Access, Traffic } from '../fetch/fetcher';
import type { ListedThread, Listing, Place, ThreadPage } from '../read';

/** How far an earlier job came in a long thread. */
export interface ThreadCursor {
  place: Place;
  queue: string[];
  /** Digests of the requests made and of the posts that each gave. */
  seen: string[];
  pages: number;
  characters: number;
}

export interface ThreadVisit {
  kind: 'thread';
  place: Place;
  validators?: Validators;
  cursor?: ThreadCursor;
}

/** A listing's pages after its first. */
export interface ListingCursor {
  number: number;
  /** Digests of what the first page and the latest ones listed. */
  seen: string[];
}

export interface ListingVisit {
  kind: 'listing';
  request: string;
  validators?: Validators;
  cursor?: ListingCursor;
}

export interface SitemapVisit {
  kind: 'sitemap';
  request: string;
  validators?: Validators;
}

export type Visit = ThreadVisit | ListingVisit | SitemapVisit;

export interface ThreadFindings {
  place: Place;
  /** Joined into one when a single job read them all. */
  pages: ThreadPage[];
  /** Set while more pages are to come. */
  cursor?: ThreadCursor;
  /** A page that the thread links to had no posts, so it may be incomplete. */
  isCut?: boolean;
}

export interface ListingFindings extends Listing {
  nextCursor?: ListingCursor;
}

export interface SitemapFindings {
  threads: ListedThread[];
  sitemaps: { url: string; fingerprint?: string }[];
}

export interface VisitResult extends Ending {
  validators?: Validators;
  thread?: ThreadFindings;
  listing?: ListingFindings;
  sitemap?: SitemapFindings;
}

export interface CrawlInput {
  access: Access;
  profile: Profile;
  visits: Visit[];
  kept?: KeptPage[];
  /** No request starts after this long, save the first. */
  budgetMs: number;
}

export interface CrawlOutput {
  /** For the first visits, in order. The rest were not begun. */
  results: VisitResult[];
  traffic: Traffic;
  /** Those that robots.txt names, when the job fetched it. */
  sitemaps?: string[];
}
