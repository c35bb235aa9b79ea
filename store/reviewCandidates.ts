import type { ReviewReason, ReviewRequest } from '#core/api/moderation';
import type { Viewer } from '#core/viewer';
import { actorOf } from './audit';
import type { Store } from './store';
import { AUTHOR_IS_HIDDEN, threadIsVisibleTo } from './visibility';

const SKIP_MS = 7 * 24 * 3_600_000;
/** Posts near the threshold are looked for first in the threads of this many of the most-shown answers. */
const MOST_SHOWN_ANSWERS = 2000;

export interface Candidate {
  postRowId: number;
  threadId: number;
  /** The model's answer probability. */
  score: number | null;
  reports: number;
  shown: number;
}

export type CandidateSource = ReviewReason | 'borderline-and-found';

const UNJUDGED = 'posts.id NOT IN (SELECT post_id FROM verdicts)';
const MODEL_DECIDES = `${UNJUDGED} AND label IS NULL AND NOT accepted`;
const JOIN_PREDICTIONS = 'LEFT JOIN predictions ON predictions.post_id = posts.id';

/** Each starts from an index of its own few rows. CROSS JOIN keeps SQLite to that order. */
const SOURCES: Record<CandidateSource, { from: string; where: string; order: string }> = {
  reported: {
    from: `(SELECT DISTINCT post_id AS id FROM reports WHERE closed_by IS NULL) AS open CROSS JOIN posts ON posts.id = open.id ${JOIN_PREDICTIONS}`,
    where: 'TRUE',
    order: 'reports DESC, shown DESC, posts.id',
  },
  edited: {
    from: `verdicts CROSS JOIN posts ON posts.id = verdicts.post_id ${JOIN_PREDICTIONS}`,
    where: 'is_stale',
    order: 'shown DESC, posts.id',
  },
  disagreement: {
    from: `posts INDEXED BY marked_posts ${JOIN_PREDICTIONS}`,
    where: `accepted AND answer < 0.5 AND ${UNJUDGED}`,
    order: 'answer',
  },
  'borderline-and-found': {
    from: `(SELECT DISTINCT thread_id AS id FROM (SELECT post_id FROM shown_answers ORDER BY times DESC LIMIT ${MOST_SHOWN_ANSWERS})
        CROSS JOIN posts ON posts.id = post_id) AS found
      CROSS JOIN posts ON posts.thread_id = found.id ${JOIN_PREDICTIONS}`,
    where: `answer IS NOT NULL AND ${MODEL_DECIDES}`,
    order: 'abs(answer - 0.5)',
  },
  borderline: {
    from: 'predictions CROSS JOIN posts ON posts.id = predictions.post_id',
    where: MODEL_DECIDES,
    order: 'abs(answer - 0.5)',
  },
  'most-shown': {
    from: `shown_answers AS most CROSS JOIN posts ON posts.id = most.post_id ${JOIN_PREDICTIONS}`,
    where: UNJUDGED,
    order: 'most.times DESC',
  },
};

/** Replies that this moderator may read and has not put off, in the source's own order. */
export function reviewCandidates(
  store: Store,
  viewer: Viewer,
  source: CandidateSource,
  request: ReviewRequest,
): Candidate[] {
  const { from, where, order } = SOURCES[source];
  return store.all(
    `SELECT posts.id AS postRowId, threads.id AS threadId, answer AS score,
       (SELECT count(*) FROM reports WHERE post_id = posts.id AND closed_by IS NULL) AS reports,
       (SELECT total(times) FROM posts AS sibling JOIN shown_answers ON shown_answers.post_id = sibling.id
        WHERE sibling.thread_id = threads.id) AS shown
     FROM ${from} CROSS JOIN threads ON threads.id = posts.thread_id
     WHERE ${where} AND position > 0 AND NOT posts.is_gone AND NOT posts.is_taken_down
       AND (@forum IS NULL OR threads.forum_id = (SELECT id FROM forums WHERE name = @forum))
       AND (@kind IS NULL OR predictions.kind = @kind)
       AND coalesce(round(answer * 100), 0) BETWEEN @minScore AND @maxScore
       AND NOT threads.is_hidden AND NOT ${AUTHOR_IS_HIDDEN} AND ${threadIsVisibleTo(store, viewer)}
       AND NOT EXISTS (SELECT 1 FROM skips WHERE post_id = posts.id AND moderator = @moderator AND skipped_at > @skippedSince)
     ORDER BY ${order} LIMIT @limit`,
    {
      ...request,
      forum: request.forum ?? null,
      kind: request.kind ?? null,
      moderator: actorOf(viewer).id,
      skippedSince: Date.now() - SKIP_MS,
    },
  );
}

/** The forums in which the viewer may read something. */
export function visibleForumNames(store: Store, viewer: Viewer): string[] {
  return store.column(
    `SELECT name FROM forums WHERE EXISTS (SELECT 1 FROM threads WHERE forum_id = forums.id AND ${threadIsVisibleTo(store, viewer)})
     ORDER BY name`,
  );
}
