/** What Unbury needs to know about one kind of forum software. An engine maps responses to data and never fetches. */
import type { Post } from '#core/thread';
import type { Page } from '../read/page';

/** A board or a thread. `key` is the forum's own id, the same whatever the slug, page number or session id. */
export interface Place {
  key: string;
  /** Its first page as a person would open it, without a session id. */
  url: string;
  /** What to fetch to read it from its start: `url`, or its twin in the engine's API. */
  request: string;
}

export type Address =
  | { kind: 'front' }
  | ({ kind: 'board' | 'thread' } & Place)
  /** A permalink that does not name its thread. Reading its page gives the thread's place. */
  | { kind: 'post' }
  /** Nothing worth fetching: a profile, a print view, another site. */
  | { kind: 'other' };

export interface ListedThread extends Place {
  title?: string;
  /** Changes when the thread gets a reply, and not with view counts or the time of day. Absent if the row shows nothing of the kind. */
  fingerprint?: string;
  /** The time of the last post, in ISO 8601. */
  activeAt?: string;
}

export interface ListedBoard extends Place {
  name?: string;
}

/** One page of a front page, a board or a list of recent threads. */
export interface Listing {
  /** The board's name. */
  name?: string;
  threads: ListedThread[];
  /** Every other board that the page lists as its children; on a front page, all that it shows. */
  boards: ListedBoard[];
  /** The request for this listing's next page. */
  next?: string;
}

/** What one response holds of a thread. `joinPages` makes a thread of them. */
export interface ThreadPage {
  /** Known to engines only. */
  place?: Place;
  /** The address that the page gives as its own. */
  canonicalUrl?: string;
  /** Empty in an API response that holds only further posts. */
  title: string;
  /** The site's name for itself. */
  siteName?: string;
  category?: string;
  /** Where a response names its board only by key: look it up in the site's `boardNames`. */
  boardKey?: string;
  tags?: string[];
  posts: Post[];
  /** The kind of element in which the generic reader found several posts. Given back, it finds a post that stands alone. */
  bodyKind?: string;
  /** The engine suspects that the page shows posts that it did not find. */
  isPartial?: boolean;
  /** Accepted answers, which may be on other pages. */
  acceptedIds?: string[];
  /** Whether every post's time is exact, so that replies shown by votes can be put back in order. */
  hasExactTimes?: boolean;
  /** Whether this response starts the thread. If not, start again from `place.request`. Unknown to the generic reader. */
  isFirst?: boolean;
  /** Requests that the thread still needs, in order. Each response may name more. The generic reader names none. */
  next: string[];
  /** The engine's name, or `generic` when the generic reader found the posts. */
  readBy: string;
}

/** Where a crawl of a whole forum starts. It is plain data, so a job can carry it. */
export interface Site {
  /** The front page, ending in a slash. A forum may live in a folder. */
  root: string;
  name?: string;
  /** Requests for the listings from which every thread can be reached. */
  listings: string[];
  /** The request for a listing of all boards' threads, latest activity first. */
  recent?: string;
  boardNames?: Record<string, string>;
}

export interface Engine {
  /** What an admin writes to override detection. */
  name: string;
  /** Set by a format that many kinds of site use. It knows no addresses or listings. */
  readsThreadsOnly?: boolean;
  /** Where threads name their boards only by key: the one request that gives every board's name. */
  boardNames?: { request(root: string): string; read(page: Page): Record<string, string> };
  /** Whether this software made the page. It needs no further request. */
  detect(page: Page): boolean;
  /** Reads the forum's whereabouts from any of its HTML pages. */
  site(page: Page): Site;
  /** Takes a page's address or an API request. */
  classify(url: string, root: string): Address;
  /** Undefined if the response is not in the engine's format; an empty board gives an empty listing. */
  readListing(page: Page, root: string): Listing | undefined;
  /** Undefined if the response is no thread. It has no posts when a theme hides them from the engine. */
  readThread(page: Page, root: string): ThreadPage | undefined;
}
