/** Turns responses into data. Nothing here fetches. */
import type { Engine, ThreadPage } from '../engines/engine';
import type { Page } from './page';

export { detectEngine, engineNamed, ENGINES } from '../engines';
export type {
  Address,
  Engine,
  ListedBoard,
  ListedThread,
  Listing,
  Place,
  Site,
  ThreadPage,
} from '../engines/engine';
export { withoutSession } from './addresses';
export { joinPages } from './posts';
export { parsePage, type Fetched, type Page } from './page';

/** Undefined means that the page is no thread. With no engine, the generic reader alone decides. */
export function readThread(page: Page, engine?: Engine, root?: string): ThreadPage | undefined {
  return engine?.readThread(page, root ?? engine.site(page).root);
}
