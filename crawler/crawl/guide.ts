import type { Profile } from '#core/crawl';
import { readLinks, withActivity } from '../learn/listing';
import { firstPageOf, nextPageOf } from '../learn/paging';
import { classifyByPatterns, plainPlace } from '../learn/patterns';
import {
  engineNamed,
  readThread,
  type Address,
  type Engine,
  type Listing,
  type Page,
  type ThreadPage,
} from '../read';

/** Finds the way around one forum: by its engine where it has one, else by the patterns learned from its links. */
export class Guide {
  readonly #engine?: Engine;
  #bodyKind?: string;

  constructor(readonly profile: Profile) {
    this.#engine = engineNamed(profile.engine);
    this.#bodyKind = profile.bodyKind;
  }

  /** The engine, unless it reads only posts or a theme has hidden its addresses. */
  get #navigator(): Engine | undefined {
    return this.profile.patterns ? undefined : this.#engine;
  }

  classify(url: string): Address {
    return this.#navigator?.classify(url, this.profile.root) ?? classifyByPatterns(url, this.profile);
  }

  /** `number` counts the listing's pages from 1. */
  readListing(page: Page, number: number): Listing | undefined {
    const classify = (url: string): Address => this.classify(url);
    if (!this.#navigator)
      return page.json === undefined
        ? { ...readLinks(page, this.profile), next: nextPageOf(page, number, classify) }
        : undefined;
    const listing = this.#navigator.readListing(page, this.profile.root);
    if (!listing || page.json !== undefined) return listing;
    const { threads, next } = listing;
    const keyOf = (url: string): string | undefined => {
      const address = classify(url);
      return address.kind === 'thread' ? address.key : undefined;
    };
    const showsActivity = threads.length === 0 || threads.some(({ fingerprint }) => fingerprint);
    return {
      ...listing,
      threads: showsActivity ? threads : withActivity(page, threads, keyOf),
      next: next && this.#strays(page, next) ? undefined : next,
    };
  }

  /** A "next" that the engine does not know, and that lacks the page's own key, belongs to a calendar or the like. */
  #strays(page: Page, next: string): boolean {
    if (page.json !== undefined || this.classify(next).kind !== 'other') return false;
    const own = this.classify(page.url);
    const words = next.slice(this.profile.root.length).split(/\W/);
    return (
      'key' in own &&
      !own.key
        .split(/\W/)
        .every((word) => words.some((other) => other === word || other.replace(/^\D+/, '') === word))
    );
  }

  readThread(page: Page, number: number): ThreadPage | undefined {
    const thread = readThread(page, this.#engine, this.profile.root, this.#bodyKind);
    if (!thread) return undefined;
    this.#bodyKind ??= thread.bodyKind;
    const category = thread.category ?? this.profile.boardNames?.[thread.boardKey ?? ''];
    if (page.json !== undefined || (this.#navigator && thread.place))
      return { ...thread, category, next: thread.next.filter((next) => !this.#strays(page, next)) };

    const classify = (url: string): Address => this.classify(url);
    const next = nextPageOf(page, number, classify);
    const first = number === 1 ? firstPageOf(page, classify) : undefined;
    const address = [first ?? page.url, thread.canonicalUrl]
      .map((url) => (url ? classify(url) : undefined))
      .find((found) => found?.kind === 'thread');
    const { key, url } = address?.kind === 'thread' ? address : plainPlace(first ?? page.url);
    return {
      ...thread,
      category,
      place: { key, url, request: url },
      isFirst: !first,
      next: next ? [next] : [],
    };
  }
}
