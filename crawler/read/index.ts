/** Turns responses into data. Nothing here fetches. */
import type { Post } from '#core/thread';
import type { Engine, ThreadPage } from '../engines/engine';
import type { Page } from './page';

export { detectEngine, engineNamed, ENGINES } from '../engines';
export type { Address, Engine, ListedThread, Listing, Place, Site, ThreadPage } from '../engines/engine';
export { parsePage, type Fetched, type Page } from './page';

/** Undefined means that the page is no thread. With no engine, the generic reader alone decides. */
export function readThread(page: Page, engine?: Engine, root?: string): ThreadPage | undefined {
  return engine?.readThread(page, root ?? engine.site(page).root);
}

/** Makes one thread of its responses, given in the order requested. A post that several pages repeat is kept once. */
export function joinPages([first, ...rest]: [ThreadPage, ...ThreadPage[]]): ThreadPage {
  const posts = new Map<string, Post>();
  for (const page of [first, ...rest])
    for (const post of page.posts) if (!posts.has(post.id)) posts.set(post.id, post);
  return { ...first, posts: [...posts.values()], next: [] };
}
