/** What the record keeps about a crawl and a job carries, as plain data. */

export const GENERIC = 'generic';

/** The form of one kind of address on a forum that no engine knows. */
export interface LinkPattern {
  /** Its fixed words, which keep one pattern's ids apart from another's. */
  name: string;
  /** A regular expression for the start of the route. A group here or in a parameter is the id. */
  route: string;
  /** The query parameters that belong to the address: a regular expression for each, or null where any value or none will do. */
  parameters: Record<string, string | null>;
  /** Where in a page such links stand. Given only when the address alone does not tell them from others. */
  slots?: string[];
}

/** What a forum's first pages showed about it. */
export interface Profile {
  /** An engine's name, or `generic`. */
  engine: string;
  /** The front page's folder. */
  root: string;
  title?: string;
  /** The listings from which every thread can be reached. */
  listings: string[];
  recent?: string;
  boardNames?: Record<string, string>;
  patterns?: { threads: LinkPattern[]; boards: LinkPattern[] };
  /** What the generic reader found its posts to be, so that it knows one that stands alone on a page. */
  bodyKind?: string;
  /** Its pages hold their posts only after a browser has run their scripts. */
  isRendered?: boolean;
  /** The operator named a host on a private network. */
  isPrivateNetwork: boolean;
}

/** An address that an admin gave, and what it turned out to be. */
export interface Start {
  given: string;
  kind: 'forum' | 'board' | 'thread';
  key: string;
  url: string;
  request: string;
}

/** A request header. */
export interface Credential {
  name: string;
  value: string;
}

export interface Validators {
  etag?: string;
  lastModified?: string;
}

/** A page that was fetched before its crawl began, kept so that it is not asked for twice. */
export interface KeptPage {
  request: string;
  /** The address that answered. */
  url: string;
  source: string;
  fetchedAt: number;
  validators: Validators;
  robotsTag?: string;
}

/** An ended crawl is `done`, `failed` or `cancelled`. */
export const CRAWL_STATES = ['crawling', 'paused', 'done', 'failed', 'cancelled'] as const;
export type CrawlState = (typeof CRAWL_STATES)[number];

/** Board names are compared without regard to case or spacing. */
export function isLeftOut(board: string | null | undefined, leftOut: readonly string[]): boolean {
  const plain = (name: string): string => name.replace(/\s+/g, ' ').trim().toLowerCase();
  return leftOut.some((name) => plain(name) === plain(board ?? ''));
}
