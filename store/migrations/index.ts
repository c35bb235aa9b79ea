import { accounts } from './accounts';
import { crawling } from './crawling';
import { health } from './health';
import { moderation } from './moderation';
import { personal } from './personal';
import { record } from './record';
import { removedPosts } from './removedPosts';
import { search } from './search';

/** In order. A released migration never changes: add another to the end. */
export const MIGRATIONS: readonly string[] = [
  record,
  personal,
  moderation,
  accounts,
  crawling,
  search,
  health,
  removedPosts,
];
