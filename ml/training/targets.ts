import { KINDS, type Kind, type Post } from '#core/thread';
import type { PassagePost } from '../passage';

/** What a reply should be judged as. */
export interface Target {
  /** The probability that it is an answer: 0 or 1 from a label, in between from a teacher. */
  answer: number;
  /** A probability for each kind, where that is known. */
  kinds?: number[];
}

export function isAnswerKind(kind: Kind): boolean {
  return kind === 'solution' || kind === 'attempt';
}

/** Whether a post is an answer by its label, unless that is missing or disputed. */
export function givenAnswer({ label, agreed }: Pick<Post, 'label' | 'agreed'>): boolean | undefined {
  return label === undefined || agreed === false ? undefined : label === 'answer';
}

export function targetOf({ source, isJudged }: PassagePost): Target | undefined {
  const isAnswer = givenAnswer(source);
  if (!isJudged || isAnswer === undefined) return undefined;
  const knowsKind = source.kind !== undefined && isAnswerKind(source.kind) === isAnswer;
  return {
    answer: Number(isAnswer),
    kinds: knowsKind ? KINDS.map((kind) => Number(kind === source.kind)) : undefined,
  };
}
