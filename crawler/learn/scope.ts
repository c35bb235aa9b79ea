/** Decides how much of an unknown forum its start page stands for, and in which folder the forum lives. */
import type { Profile, Start } from '#core/crawl';
import type { Page, Place } from '../read';
import { stepsOf } from './induce';
import { listedBy } from './listing';
import { firstPageOf } from './paging';
import { matchPattern, plainPlace } from './patterns';

export type Patterns = NonNullable<Profile['patterns']>;

export interface Scope extends Pick<Profile, 'root' | 'listings'> {
  start: Omit<Start, 'given'>;
}

export function mayBeFront(url: URL): boolean {
  return (
    stepsOf(url).filter((step) => !step.startsWith('/index.')).length <= 1 &&
    !/\d/.test(url.pathname + url.search)
  );
}

export function scopeOfThread(page: Page): Scope {
  const url = new URL(page.url);
  const root = /\.\w+$/.test(url.pathname) && url.search ? new URL('.', url).href : `${url.origin}/`;
  return { root, listings: [], start: { ...firstPlaceOf(page), kind: 'thread' } };
}

/** `members` are known threads and boards, and `homes` the front pages through which some were reached. */
export function scopeOfListing(page: Page, patterns: Patterns, members: URL[], homes: string[]): Scope {
  const start = new URL(page.url);
  const board = patterns.boards.map((pattern) => matchPattern(start, pattern)).find(Boolean);
  const listsThreads = listedBy(page, patterns.threads).some(({ match }) => match.isExact);
  const isIndex = mayBeFront(start) || /\/index\.\w+$/.test(start.pathname + start.search);
  const mayBeWhole = !board && (isIndex || !listsThreads);
  // A front page's own folder holds the forum, and a board is only a part of it.
  const own = start.pathname.replace(/\/$/, '') + (mayBeWhole && !/\.\w+$/.test(start.pathname) ? '/' : '');
  const folder = commonFolder([own || '/', ...members.map(({ pathname }) => pathname)]);
  const root = start.origin + folder;
  if (mayBeWhole && (!listsThreads || own.replace(/index\.\w+$/, '') === folder)) {
    const { url } = plainPlace(page.url);
    return {
      root,
      listings: [...new Set([url, ...homes])],
      start: { kind: 'forum', key: '', url, request: url },
    };
  }
  const { key, url, request } = board ?? firstPlaceOf(page);
  return { root, listings: [], start: { kind: 'board', key, url, request } };
}

function firstPlaceOf(page: Page): Place {
  return plainPlace(firstPageOf(page, () => ({ kind: 'other' })) ?? page.url);
}

function commonFolder([first = '/', ...others]: string[]): string {
  let folder = first.slice(0, first.lastIndexOf('/') + 1);
  while (!others.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, '');
  return folder;
}
