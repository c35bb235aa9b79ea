/** Reads the thread in one saved response, with no crawl around it. */
import type { Thread } from '#core/thread';
import { withoutFragment, withoutSession } from './addresses';
import { detectEngine, ENGINES, joinPages, readThread, type Engine, type ThreadPage } from './index';
import { parsePage, type Fetched, type Page } from './page';
import { titleOf } from './title';

/** An engine overrides detection, and `generic` uses none. A page that is no thread has no posts. */
export function readSavedPage(fetched: Fetched, engine?: Engine | 'generic'): Thread {
  const page = parsePage(fetched);
  const read = engine === 'generic' ? readThread(page) : readAny(page, engine);
  const { title = titleOf(page), category, tags, posts = [] } = read ? joinPages([read]) : {};
  return {
    url: read?.place?.url ?? withoutFragment(withoutSession(page.url)),
    forum: new URL(page.url).host,
    title,
    ...(category && { category }),
    ...(tags && { tags }),
    posts,
  };
}

export function readAny(page: Page, engine: Engine | undefined): ThreadPage | undefined {
  if (engine || page.json === undefined) return readThread(page, engine ?? detectEngine(page));
  // An API's answer has no markup to detect an engine by, but only one engine can read it.
  return ENGINES.map((other) => readThread(page, other)).find((thread) => thread?.posts.length);
}
