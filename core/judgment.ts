import type { Kind, Post } from './thread';

/** The best fix of a thread is pinned from this solution probability up. */
const PIN_THRESHOLD = 0.03;
/** From here up the model's guess is shown as a "likely fix". */
const LIKELY_FIX_THRESHOLD = 0.5;

export const JUDGES = ['moderator', 'label', 'forum', 'model', 'nobody'] as const;
export const BADGES = ['accepted', 'likely-fix'] as const;

/** What a reply is, all evidence weighed. */
export interface Judgment {
  isAnswer: boolean;
  answerProbability: number;
  solutionProbability: number;
  kind: Kind;
  /** Whose word this is: `nobody` until the model has read the reply. */
  judge: (typeof JUDGES)[number];
  /** `accepted` is a person's mark, the forum's or a moderator's; `likely-fix` is a guess. */
  badge?: (typeof BADGES)[number];
  /** Still an answer, but it sinks below the others. */
  isOutdated: boolean;
}

type Evidence = Pick<Post, 'verdict' | 'label' | 'kind' | 'accepted' | 'prediction'>;

/** A moderator's verdict, else an imported label, else the forum's accepted mark, else the model. */
export function judge(post: Evidence): Judgment {
  const { verdict, label, accepted, prediction } = post;
  if (verdict === 'non-answer' || verdict === 'spam') return nonAnswer(post, 'moderator');
  if (verdict === 'outdated') return { ...answer(0, 'moderator'), isOutdated: true };
  if (verdict === 'solution') return { ...answer(1, 'moderator'), badge: 'accepted' };
  if (!verdict && label === 'non-answer') return nonAnswer(post, 'label');
  const by = verdict ? 'moderator' : label ? 'label' : 'forum';
  if (accepted) return { ...answer(1, by), badge: 'accepted' };
  if (verdict || label) {
    const given = post.kind === 'solution' ? 1 : post.kind === 'attempt' ? 0 : undefined;
    return answer(given ?? prediction?.solution ?? 0, by);
  }
  if (!prediction) return nonAnswer(post, 'nobody');
  return {
    isAnswer: prediction.isAnswer,
    answerProbability: prediction.answer,
    solutionProbability: prediction.solution,
    kind: prediction.kind,
    judge: 'model',
    badge: prediction.isAnswer && prediction.solution >= LIKELY_FIX_THRESHOLD ? 'likely-fix' : undefined,
    isOutdated: false,
  };
}

function answer(solutionProbability: number, by: Judgment['judge']): Judgment {
  const isFix = solutionProbability >= LIKELY_FIX_THRESHOLD;
  return {
    isAnswer: true,
    answerProbability: 1,
    solutionProbability,
    kind: isFix ? 'solution' : 'attempt',
    judge: by,
    badge: isFix ? 'likely-fix' : undefined,
    isOutdated: false,
  };
}

function nonAnswer(post: Evidence, by: Judgment['judge']): Judgment {
  const kind = post.kind ?? post.prediction?.kind ?? 'other';
  return {
    isAnswer: false,
    answerProbability: 0,
    solutionProbability: 0,
    kind: kind === 'solution' || kind === 'attempt' ? 'other' : kind,
    judge: by,
    isOutdated: false,
  };
}

export interface ReplyOrder<Reply> {
  /** The answer most likely to be the fix, if any is likely enough. */
  pinned?: Reply;
  /** The other answers by answer probability, outdated ones last. */
  answers: Reply[];
  /** In posting order. */
  nonAnswers: Reply[];
}

/** The order of a thread's page. */
export function orderReplies<Reply extends { judgment: Judgment }>(
  replies: readonly Reply[],
): ReplyOrder<Reply> {
  const answers = replies.filter(({ judgment }) => judgment.isAnswer);
  const [pinned] = answers
    .filter(({ judgment }) => judgment.solutionProbability >= PIN_THRESHOLD)
    .sort((a, b) => fixStrength(b.judgment) - fixStrength(a.judgment));
  return {
    pinned,
    answers: answers
      .filter((reply) => reply !== pinned)
      .sort(
        ({ judgment: a }, { judgment: b }) =>
          Number(a.isOutdated) - Number(b.isOutdated) ||
          b.answerProbability - a.answerProbability ||
          b.solutionProbability - a.solutionProbability,
      ),
    nonAnswers: replies.filter(({ judgment }) => !judgment.isAnswer),
  };
}

/** A moderator's pick stands above the forum's mark, and that above any guess. */
function fixStrength({ badge, judge: by, solutionProbability, answerProbability }: Judgment): number {
  // Between two guesses that are close, the one that is surely an answer is the safer to show first.
  if (badge !== 'accepted') return solutionProbability * answerProbability;
  return by === 'moderator' ? 3 : 2;
}
