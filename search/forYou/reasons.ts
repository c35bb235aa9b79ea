import type { Persona, Score } from '#ml/preferences/model';
import { READING_WIDTH, type Choice, type History } from '#ml/preferences/question';
import { TRAITS, type Trait } from '#ml/preferences/style';

/** Two answers differ in a trait, as a reader would notice, from this far apart in its feature. */
const NOTICEABLE = 0.5;

/** Each completes "the answer ...", for more of the trait and for less. */
const PHRASES: Record<Trait, [more: string, less: string]> = {
  length: ['that goes into detail', 'that keeps it short'],
  code: ['with commands or code', 'without commands or code'],
  menus: ['that uses menus and settings', 'that avoids menus and settings'],
  steps: ['that goes step by step', 'without a list of steps'],
  explanation: ['that explains why', 'that skips the explanation'],
  link: ['with a link', 'without a link'],
  experience: ['from the writer’s own experience', 'without a personal story'],
};

/** A trait that a person's votes favour or shun. */
export interface Habit {
  phrase: string;
  feature: number;
  /** Its weight in the person's vector: negative for less of the trait. */
  weight: number;
  /** The votes in which the answers differed in it, and those of them that went this way. */
  chances: number;
  times: number;
}

/** The strongest first. Each is one that the model has learned and that a count of the votes bears out. */
export function habitsOf(history: History, { vector }: Persona): Habit[] {
  return TRAITS.map((trait, index): Habit => {
    const feature = READING_WIDTH + index;
    const weight = vector.taste[feature]!;
    const habit = { phrase: PHRASES[trait][weight > 0 ? 0 : 1], feature, weight, chances: 0, times: 0 };
    for (const { question, picked } of history) {
      const amounts = question.choices.map(({ features }) => Math.sign(weight) * features[feature]!);
      const [least, most] = [Math.min(...amounts), Math.max(...amounts)];
      if (most - least < NOTICEABLE) continue;
      habit.chances++;
      if (amounts[picked]! > (least + most) / 2) habit.times++;
    }
    return habit;
  })
    .filter(({ chances, times }) => times > 0.6 * chances)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
}

interface Scored {
  choice: Choice;
  score: Score;
}

/** Why the model puts one answer above another, or nothing if the person's votes are not the cause. */
export function reasonFor(shown: Scored, rival: Scored, habits: readonly Habit[]): string | undefined {
  const own = shown.score.own - rival.score.own;
  const shared = shown.score.shared - rival.score.shared;
  if (own + shared <= 0) return undefined;
  if (shared > own) return 'Your votes and other people’s together point to this answer.';
  const [habit] = habits
    .map((one) => ({
      ...one,
      lead: shown.choice.features[one.feature]! - rival.choice.features[one.feature]!,
    }))
    .filter(({ lead, weight }) => lead * Math.sign(weight) >= NOTICEABLE)
    // What an answer has is a better reason than what it lacks.
    .sort((a, b) => Number(b.weight > 0) - Number(a.weight > 0) || b.lead * b.weight - a.lead * a.weight);
  if (!habit) return 'It reads more like the answers you chose than the others here do.';
  const count = habit.chances > 1 ? `${habit.times} times out of ${habit.chances}` : 'in an earlier vote';
  return `You chose the answer ${habit.phrase} ${count}.`;
}
