import type { AuditPage } from '#core/api/moderation';
import { hasRole, type Viewer } from '#core/viewer';
import { listActions, type LoggedAction } from '#store/audit';
import { readThread } from '#store/readThread';
import type { Store } from '#store/store';
import { MODERATORS_ACTIONS } from './actions';

const PAGE_SIZE = 50;

/** Admins read all of it, and moderators what moderators can do. */
export function readAuditLog(store: Store, viewer: Viewer, before = Number.MAX_SAFE_INTEGER): AuditPage {
  const rows = listActions(
    store,
    before,
    PAGE_SIZE + 1,
    hasRole(viewer, 'admin') ? undefined : MODERATORS_ACTIONS,
  );
  const actions = rows.slice(0, PAGE_SIZE).map((row) => {
    const about = subjectOf(store, viewer, row);
    return {
      id: row.id,
      at: new Date(row.at).toISOString(),
      actor: row.actorName,
      action: row.action,
      summary: row.summary,
      about,
      canUndo: row.undo !== null && !row.isUndone && about !== undefined,
      isUndone: Boolean(row.isUndone),
    };
  });
  return { actions, next: rows.length > PAGE_SIZE ? actions.at(-1)?.id : undefined };
}

/** Read now and as the viewer, so the log shows nothing that is private or has been taken down since. */
function subjectOf(
  store: Store,
  viewer: Viewer,
  { threadId, postRowId }: LoggedAction,
): AuditPage['actions'][number]['about'] {
  const thread = threadId === null ? undefined : readThread(store, viewer, threadId, { textOnly: true });
  const post = thread?.posts.find(({ rowId }) => rowId === postRowId);
  return (
    thread && { threadId: String(thread.id), title: thread.title, postId: post?.id, author: post?.author }
  );
}
