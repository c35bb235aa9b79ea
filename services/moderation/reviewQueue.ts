import type { ReviewBatch, ReviewItem, ReviewReason, ReviewRequest } from '#core/api/moderation';
import type { PostView } from '#core/api/thread';
import { ANSWER_THRESHOLD } from '#core/thread';
import type { Viewer } from '#core/viewer';
import { toThreadView } from '#search/threadView';
import { readThread } from '#store/readThread';
import {
  reviewCandidates,
  visibleForumNames,
  type Candidate,
  type CandidateSource,
} from '#store/reviewCandidates';
import type { Store } from '#store/store';

/** The share of a batch that checks the most-shown answers, however long the rest of the queue is. */
const CHECKED_SHARE = 0.15;
const NEIGHBOURS = 2;
const MOST_REFERENCES = 3;

interface Chosen extends Candidate {
  reason: ReviewReason;
}

export function reviewBatch(store: Store, viewer: Viewer, request: ReviewRequest): ReviewBatch {
  const picks = pickPosts(store, viewer, request);
  const items = new Map<Chosen, ReviewItem | undefined>();
  for (const threadId of new Set(picks.map((pick) => pick.threadId))) {
    const itemOf = itemsOfThread(store, viewer, threadId);
    for (const pick of picks) if (pick.threadId === threadId) items.set(pick, itemOf?.(pick));
  }
  return { items: picks.flatMap((pick) => items.get(pick) ?? []), forums: visibleForumNames(store, viewer) };
}

function pickPosts(store: Store, viewer: Viewer, request: ReviewRequest): Chosen[] {
  const from = (source: CandidateSource): Chosen[] =>
    reviewCandidates(store, viewer, source, request).map((candidate) => ({
      ...candidate,
      reason: source === 'borderline-and-found' ? 'borderline' : source,
    }));
  const urgent = [...from('reported'), ...from('edited'), ...from('disagreement')];
  const borderline = [...from('borderline-and-found'), ...from('borderline')].sort(
    (a, b) => worthOf(b) - worthOf(a),
  );
  const checks = distinct([...urgent, ...from('most-shown')])
    .filter(({ reason }) => reason === 'most-shown')
    .slice(0, Math.floor(request.limit * CHECKED_SHARE));
  const others = distinct([...checks, ...urgent, ...borderline]).slice(checks.length, request.limit);
  return [...others, ...checks];
}

/** The chance that the model is wrong, weighed by how many people meet the thread. */
function worthOf({ score, shown }: Candidate): number {
  const doubt = ANSWER_THRESHOLD - Math.abs((score ?? 0) - ANSWER_THRESHOLD);
  return doubt * (1 + Math.log2(1 + shown));
}

function distinct(picks: readonly Chosen[]): Chosen[] {
  const seen = new Set<number>();
  return picks.filter(({ postRowId }) => !seen.has(postRowId) && seen.add(postRowId));
}

/** Reads a thread once for all of its posts in the batch. */
function itemsOfThread(
  store: Store,
  viewer: Viewer,
  threadId: number,
): ((pick: Chosen) => ReviewItem | undefined) | undefined {
  const thread = readThread(store, viewer, threadId);
  if (!thread) return undefined;
  const view = toThreadView(thread, viewer);
  const posts = [view.question, ...view.replies].sort((a, b) => a.position - b.position);
  return ({ postRowId, reason, reports, shown, score }) => {
    const post = posts[thread.posts.findIndex(({ rowId }) => rowId === postRowId)];
    if (!post) return undefined;
    const references = post.refersTo.slice(0, MOST_REFERENCES);
    const isContext = ({ id, position }: PostView): boolean =>
      position === 0 || Math.abs(position - post.position) <= NEIGHBOURS || references.includes(id);
    return {
      ...{
        threadId: view.threadId,
        postId: post.id,
        title: view.title,
        forum: view.forum,
        replyCount: view.replies.length,
      },
      ...{ reason, reports, shown, score: score ?? undefined },
      posts: posts.filter(isContext),
    };
  };
}
