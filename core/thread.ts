/** The thread format: what crawlers produce, models read, and `import` and `export` carry. */

export const KINDS = [
  'solution',
  'attempt',
  'question',
  'details',
  'me-too',
  'thanks',
  'bump',
  'other',
] as const;
export type Kind = (typeof KINDS)[number];

export const LABELS = ['answer', 'non-answer'] as const;
export type Label = (typeof LABELS)[number];

export const VERDICTS = ['answer', 'non-answer', 'solution', 'outdated', 'spam'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A reply is an answer from this answer probability up. */
export const ANSWER_THRESHOLD = 0.5;

export interface Prediction {
  answer: number;
  /** The probability that this reply is the fix that worked. */
  solution: number;
  kind: Kind;
  /** Whether the model alone would index the reply: a likely fix is kept even below the threshold. */
  isAnswer: boolean;
}

export interface Quote {
  author?: string;
  text: string;
}

export interface Post {
  /** The forum's own id, else one made by `madePostId`. Never the position. */
  id: string;
  /** Empty when unknown. */
  author: string;
  /** ISO 8601. */
  createdAt?: string;
  /** The writer's own words, without quotes or signature. */
  text: string;
  url?: string;
  /** Cleaned HTML, in which quotes stay as `blockquote`. */
  html?: string;
  quotes?: Quote[];
  /** The id of the post that this one replies to, where the forum records it. */
  replyTo?: string;
  /** The forum's own mark. */
  accepted?: boolean;
  /** A given judgment, which outranks the prediction. */
  label?: Label;
  kind?: Kind;
  /** In labelled data: whether two labelling passes gave the same label. */
  agreed?: boolean;
  /** A moderator's judgment, which outranks everything else. */
  verdict?: Verdict;
  /** A moderator has hidden everything by this author on this forum. */
  authorHidden?: boolean;
  prediction?: Prediction;
}

export interface Thread {
  url: string;
  forum: string;
  title: string;
  category?: string;
  tags?: string[];
  /** For admins only, since it was fetched with a credential. */
  private?: boolean;
  /** Hidden by a moderator. */
  hidden?: boolean;
  /** In posting order, the question first. */
  posts: Post[];
}
