import type {
  Actions,
  AuditPage,
  BulkOutcome,
  HiddenList,
  JudgedPost,
  PostReference,
  ReviewBatch,
  ReviewRequest,
  VerdictList,
  VerdictOrNone,
} from '#core/api/moderation';
import { isUnburyError } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { listHiddenAuthors, listHiddenThreads } from '#store/hiding';
import { listVerdicts } from '#store/verdicts';
import type { ServiceContext } from '../context';
import { giveVerdict, hideAuthor, hideThread, skip, undoAction, VerdictConflict, type Done } from './actions';
import { readAuditLog } from './auditLog';
import { reviewBatch } from './reviewQueue';

const VERDICTS_PER_PAGE = 500;

/** Every change is in the audit log, and in search by the time that it resolves. */
export interface ModerationService {
  review(viewer: Viewer, request: ReviewRequest): ReviewBatch;
  judge(viewer: Viewer, post: JudgedPost, verdict: VerdictOrNone): Promise<Actions>;
  /** Judges those that it can, and says why not for the others. */
  judgeMany(viewer: Viewer, posts: readonly JudgedPost[], verdict: VerdictOrNone): Promise<BulkOutcome>;
  /** Keeps the posts out of this moderator's batches for a while. */
  skip(viewer: Viewer, posts: readonly PostReference[]): Promise<Actions>;
  hideThread(viewer: Viewer, threadId: string, isHidden: boolean): Promise<Actions>;
  /** Everything by this post's author on its forum. */
  hideAuthor(viewer: Viewer, post: PostReference, isHidden: boolean): Promise<Actions>;
  undo(viewer: Viewer, actionIds: readonly number[]): Promise<Actions>;
  verdicts(viewer: Viewer, before?: number): VerdictList;
  hidden(viewer: Viewer): HiddenList;
  auditLog(viewer: Viewer, before?: number): AuditPage;
}

export function createModerationService({ store, pipeline }: ServiceContext): ModerationService {
  function asModerator<Result>(viewer: Viewer, work: () => Result): Result {
    requireRole(viewer, 'moderator');
    return work();
  }

  async function act(viewer: Viewer, work: () => Done[]): Promise<Actions> {
    const done = asModerator(viewer, () => store.transaction(work));
    await pipeline.settle(done.flatMap(({ threadIds }) => threadIds));
    return { actionIds: done.map(({ actionId }) => actionId) };
  }

  const withTextId = <Row extends { threadId: number }>(
    row: Row,
  ): Omit<Row, 'threadId'> & { threadId: string } => ({ ...row, threadId: String(row.threadId) });

  return {
    review: (viewer, request) => asModerator(viewer, () => reviewBatch(store, viewer, request)),
    judge: (viewer, post, verdict) => act(viewer, () => [giveVerdict(store, viewer, post, verdict)]),
    async judgeMany(viewer, posts, verdict) {
      const refused: BulkOutcome['refused'] = [];
      const judgeOne = ({ threadId, postId, seen }: JudgedPost): Done[] => {
        try {
          return [giveVerdict(store, viewer, { threadId, postId, seen }, verdict)];
        } catch (error) {
          // A refusal comes before any write, so the others can go on in the same transaction.
          if (!isUnburyError(error)) throw error;
          refused.push({
            threadId,
            postId,
            message: error.message,
            verdict: error instanceof VerdictConflict ? error.verdict : seen,
          });
          return [];
        }
      };
      return { ...(await act(viewer, () => posts.flatMap(judgeOne))), refused };
    },
    skip: (viewer, posts) => act(viewer, () => posts.map((post) => skip(store, viewer, post))),
    hideThread: (viewer, threadId, isHidden) =>
      act(viewer, () => [hideThread(store, viewer, threadId, isHidden)]),
    hideAuthor: (viewer, post, isHidden) => act(viewer, () => [hideAuthor(store, viewer, post, isHidden)]),
    undo: (viewer, actionIds) =>
      act(viewer, () => actionIds.toSorted((a, b) => b - a).map((id) => undoAction(store, viewer, id))),
    verdicts: (viewer, before = Number.MAX_SAFE_INTEGER) =>
      asModerator(viewer, () => {
        const rows = listVerdicts(store, viewer, before, VERDICTS_PER_PAGE);
        return {
          verdicts: rows.map(({ postRowId, isStale, ...row }) => ({
            ...withTextId(row),
            isStale: Boolean(isStale),
          })),
          next: rows[VERDICTS_PER_PAGE - 1]?.postRowId,
        };
      }),
    hidden: (viewer) =>
      asModerator(viewer, () => ({
        threads: listHiddenThreads(store, viewer).map(withTextId),
        authors: listHiddenAuthors(store, viewer).map(withTextId),
      })),
    auditLog: (viewer, before) => asModerator(viewer, () => readAuditLog(store, viewer, before)),
  };
}
