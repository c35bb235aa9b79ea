import type { ReviewItem } from '#core/api/moderation';
import { ANSWER_THRESHOLD, type Verdict } from '#core/thread';
import { counted } from '#core/counted';

export type Choice = Verdict | 'skip';

export const CHOICES: Record<Choice, { label: string; key: string; hint: string; tone?: string }> = {
  answer: {
    label: 'Answer',
    key: 'a',
    hint: 'A reasonable attempt to answer, even a wrong one',
    tone: 'accent',
  },
  'non-answer': { label: 'Non-answer', key: 'n', hint: 'Thanks, me-too, a question back, chat' },
  solution: { label: 'Solution', key: 's', hint: 'The fix that worked: it is pinned', tone: 'good' },
  outdated: { label: 'Outdated', key: 'o', hint: 'Once right: it sinks, with a note', tone: 'gold' },
  spam: { label: 'Spam', key: 'x', hint: 'Hidden from readers', tone: 'danger' },
  skip: { label: 'Skip', key: 'l', hint: 'Leave it for later, or for someone else' },
};

export const ALL_CHOICES = Object.keys(CHOICES) as Choice[];

/** A filtered or nearly finished queue goes on to posts further from the threshold than this. */
const UNSURE_WITHIN = 0.25;

/** Why a post is in the batch. */
export function reasonOf({ reason, reports, shown, score = ANSWER_THRESHOLD }: ReviewItem): {
  label: string;
  sentence: string;
  tone: string;
} {
  const found =
    shown > 0 ? ` Searches have shown this thread ${shown === 1 ? 'once' : counted(shown, 'time')}.` : '';
  switch (reason) {
    case 'reported':
      return {
        label: 'Reported',
        sentence: `${counted(reports, 'reader')} said that it is mislabelled.`,
        tone: 'danger',
      };
    case 'edited':
      return {
        label: 'Edited',
        sentence: 'Its text has changed since its verdict, which still stands.',
        tone: 'gold',
      };
    case 'disagreement':
      return {
        label: 'Disagreement',
        sentence: 'The forum accepted it, but the model doubts that it is an answer.',
        tone: 'gold',
      };
    case 'borderline':
      return Math.abs(score - ANSWER_THRESHOLD) <= UNSURE_WITHIN
        ? { label: 'Borderline', sentence: `The model is unsure.${found}`, tone: 'accent' }
        : { label: 'Spot check', sentence: `The model is fairly sure.${found}`, tone: '' };
    case 'most-shown':
      return { label: 'Often shown', sentence: `A check of what searchers see most.${found}`, tone: 'good' };
  }
}
