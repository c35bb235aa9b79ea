import type { JudgedPost, PostReference, VerdictOrNone } from '#core/api/moderation';
import { UnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import { actorOf, findAction, lastVerdictAction, markUndone, recordAction } from '#store/audit';
import { setAuthorHidden, setThreadHidden } from '#store/hiding';
import { threadChanged } from '#store/saveThread';
import type { Store } from '#store/store';
import {
  closeReports,
  readVerdict,
  reopenReports,
  setSkipped,
  writeVerdict,
  type StoredVerdict,
} from '#store/verdicts';
import { lookUpPost, lookUpReply, lookUpThread } from '../lookUp';

/** What an action left behind: its entry in the audit log, and the threads that search must catch up with. */
export interface Done {
  actionId: number;
  threadIds: number[];
}

type Undo =
  | { kind: 'verdict'; before?: StoredVerdict }
  | { kind: 'skip' }
  | { kind: 'thread'; isHidden: boolean }
  | { kind: 'author'; isHidden: boolean; author: string };

/** The names under which these stand in the audit log, which moderators may read. */
export const MODERATORS_ACTIONS = ['verdict', 'skip', 'hide', 'undo', 'learn'];

const DOINGS: Record<VerdictOrNone, string> = {
  answer: 'marked a reply as an answer',
  'non-answer': 'marked a reply as a non-answer',
  solution: 'marked a reply as the solution',
  outdated: 'marked a reply as outdated',
  spam: 'hid a reply as spam',
  none: 'took the verdict off a reply',
};

/** Another moderator got there first. */
export class VerdictConflict extends UnburyError {
  constructor(
    readonly verdict: VerdictOrNone,
    by = 'An import',
  ) {
    super(
      'conflict',
      `${by} ${DOINGS[verdict].replace('a reply', 'this reply')} after you opened it; look again, and repeat your choice to overrule that.`,
    );
  }
}

export function giveVerdict(store: Store, viewer: Viewer, judged: JudgedPost, verdict: VerdictOrNone): Done {
  const { thread, post } = lookUpReply(store, viewer, judged);
  const current = post.verdict ?? 'none';
  if (current !== judged.seen && current !== verdict) {
    throw new VerdictConflict(
      current,
      lastVerdictAction(store, post.rowId)?.actorName ?? (post.verdict ? undefined : 'Someone'),
    );
  }
  const undo: Undo = { kind: 'verdict', before: readVerdict(store, post.rowId) };
  const actionId = recordAction(store, viewer, {
    action: 'verdict',
    summary: DOINGS[verdict],
    threadId: thread.id,
    postRowId: post.rowId,
    undo,
  });
  writeVerdict(store, post.rowId, verdict === 'none' ? undefined : { verdict, isStale: 0 });
  closeReports(store, post.rowId, actionId);
  threadChanged(store, thread.id);
  return { actionId, threadIds: [thread.id] };
}

export function skip(store: Store, viewer: Viewer, reply: PostReference): Done {
  const { thread, post } = lookUpReply(store, viewer, reply);
  setSkipped(store, post.rowId, actorOf(viewer).id, true);
  const undo: Undo = { kind: 'skip' };
  const actionId = recordAction(store, viewer, {
    action: 'skip',
    summary: 'skipped a reply',
    threadId: thread.id,
    postRowId: post.rowId,
    undo,
  });
  return { actionId, threadIds: [] };
}

export function hideThread(store: Store, viewer: Viewer, threadId: string, isHidden: boolean): Done {
  const { id, isHidden: wasHidden } = lookUpThread(store, viewer, threadId, { textOnly: true });
  setThreadHidden(store, id, isHidden);
  const undo: Undo = { kind: 'thread', isHidden: wasHidden };
  const summary = isHidden ? 'hid a thread' : 'showed a thread again';
  return {
    actionId: recordAction(store, viewer, { action: 'hide', summary, threadId: id, undo }),
    threadIds: [id],
  };
}

export function hideAuthor(store: Store, viewer: Viewer, reference: PostReference, isHidden: boolean): Done {
  const { thread, post } = lookUpPost(store, viewer, reference);
  if (!post.author) throw new UnburyError('invalid', 'That post names no author; hide it as spam instead.');
  const undo: Undo = { kind: 'author', isHidden: post.isAuthorHidden, author: post.author };
  const summary = isHidden ? 'hid everything by an author' : 'showed an author’s posts again';
  return {
    actionId: recordAction(store, viewer, {
      action: 'hide',
      summary,
      threadId: thread.id,
      postRowId: post.rowId,
      undo,
    }),
    threadIds: setAuthorHidden(store, thread.forumId, post.author, isHidden),
  };
}

export function undoAction(store: Store, viewer: Viewer, id: number): Done {
  const action = findAction(store, id);
  if (!action?.undo) throw new UnburyError('not-found', 'There is no such action to undo; reload the page.');
  const thread = lookUpThread(store, viewer, String(action.threadId), { textOnly: true });
  if (action.isUndone) throw new UnburyError('conflict', 'That has been undone already; reload the page.');
  const undo = JSON.parse(action.undo) as Undo;
  const post = thread.posts.find(({ rowId }) => rowId === action.postRowId);
  let threadIds = [thread.id];
  if (undo.kind === 'thread') setThreadHidden(store, thread.id, undo.isHidden);
  else if (undo.kind === 'author')
    threadIds = setAuthorHidden(store, thread.forumId, undo.author, undo.isHidden);
  else if (!post)
    throw new UnburyError('not-found', 'That reply is no longer in its thread, so there is nothing to undo.');
  else if (undo.kind === 'skip') setSkipped(store, post.rowId, action.actorId, false);
  else {
    const last = lastVerdictAction(store, post.rowId);
    if (last?.id !== id)
      throw new UnburyError(
        'conflict',
        `${last?.actorName} has judged this reply since; open its thread to change that verdict.`,
      );
    writeVerdict(store, post.rowId, undo.before);
    reopenReports(store, post.rowId, id);
    threadChanged(store, thread.id);
  }
  markUndone(store, id);
  const summary = `undid it when ${action.actorName} ${action.summary}`;
  return {
    actionId: recordAction(store, viewer, {
      action: 'undo',
      summary,
      threadId: thread.id,
      postRowId: post?.rowId,
    }),
    threadIds,
  };
}
