import { hasRole, requireRole, type Viewer } from '#core/viewer';
import { readSiteSetting } from './siteSettings';
import type { Store } from './store';

/** Who may read a thread: it is public, hidden by a moderator, fetched with a credential, or gone. */
export type Audience = 'everyone' | 'moderators' | 'admins' | 'nobody';

/** The audience of the row `threads`, as an SQL expression. */
export const THREAD_AUDIENCE = `CASE
  WHEN threads.is_gone OR threads.is_taken_down THEN 'nobody'
  WHEN threads.is_private AND NOT EXISTS (
    SELECT 1 FROM open_boards WHERE forum_id = threads.forum_id AND board = coalesce(threads.category, '')
  ) THEN 'admins'
  WHEN threads.is_hidden THEN 'moderators'
  ELSE 'everyone' END`;

/** Whether the row `posts` of the row `threads` is by a hidden author, as an SQL expression. */
export const AUTHOR_IS_HIDDEN = `EXISTS (
  SELECT 1 FROM blocked_authors WHERE forum_id = threads.forum_id AND author = posts.author
)`;

/** Decides who sees what. On a private site it refuses a visitor altogether. */
export function audiencesOf(store: Store, viewer: Viewer): Audience[] {
  if (hasRole(viewer, 'admin')) return ['everyone', 'moderators', 'admins'];
  if (hasRole(viewer, 'moderator')) return ['everyone', 'moderators'];
  if (readSiteSetting(store, 'isPrivate')) requireRole(viewer, 'reader');
  return ['everyone'];
}

/** An SQL condition that keeps the rows of `threads` that the viewer may read. */
export function threadIsVisibleTo(store: Store, viewer: Viewer): string {
  return `(${THREAD_AUDIENCE}) IN (${audiencesOf(store, viewer)
    .map((audience) => `'${audience}'`)
    .join()})`;
}
