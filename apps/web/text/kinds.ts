import type { PostView } from '#core/api/thread';
import { ANSWER_THRESHOLD, type Kind } from '#core/thread';
import { counted } from '#core/counted';

type OtherKind = Exclude<Kind, 'solution' | 'attempt'>;

/** A non-answer's kind as its label, and as a counted noun. */
const NAMES: Record<OtherKind, { label: string; one: string; many?: string }> = {
  question: { label: 'Question', one: 'question' },
  details: { label: 'More details', one: 'with more details', many: 'with more details' },
  'me-too': { label: 'Me-too', one: 'me-too', many: 'me-too' },
  thanks: { label: 'Thanks', one: 'thanks', many: 'thanks' },
  bump: { label: 'Bump', one: 'bump' },
  other: { label: 'Other', one: 'other', many: 'other' },
};

type Standing = Pick<PostView, 'kind' | 'isAnswer'> & Partial<Pick<PostView, 'answerProbability'>>;

/** Below the threshold, and kept among the answers only for its chance of being the fix. */
export function isPossibleFix({ isAnswer, answerProbability = 1 }: Standing): boolean {
  return isAnswer && answerProbability < ANSWER_THRESHOLD;
}

export function kindLabel(post: Standing): string {
  const { kind, isAnswer } = post;
  if (isAnswer) return isPossibleFix(post) ? 'Possible fix' : 'Answer';
  return kind === 'solution' || kind === 'attempt' ? 'Probably no answer' : NAMES[kind].label;
}

/** Such as "3 me-too, 2 thanks", the commonest first and "other" last. */
export function countKinds(posts: readonly { kind: Kind }[]): string {
  const counts = new Map<OtherKind, number>();
  for (const post of posts) {
    const kind = post.kind === 'solution' || post.kind === 'attempt' ? 'other' : post.kind;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...counts]
    .sort(([a, aCount], [b, bCount]) => Number(a === 'other') - Number(b === 'other') || bCount - aCount)
    .map(([kind, count]) => counted(count, NAMES[kind].one, NAMES[kind].many))
    .join(', ');
}
