import { likenessOf, type Cues } from './cues';
import { FACTORS } from './factors';
import { addScaled, dotProduct } from '../vectors';
import { toShortfalls } from './matrix';
import type { Placed, UserVector } from './userVector';

/** How one pick departed from what the user's vector expects, as a direction among the factors. */
export interface Surprise {
  cues: Cues;
  direction: Float32Array;
}

export function surprisesOf(
  history: readonly { question: Placed; picked: number }[],
  vector: UserVector,
): Surprise[] {
  return history.flatMap(({ question, picked }) => {
    if (!question.cues) return [];
    const direction = new Float32Array(FACTORS - 1);
    toShortfalls(vector.scores(question), picked).forEach((shortfall, choice) =>
      addScaled(direction, question.sides[choice]!, shortfall),
    );
    return { cues: question.cues, direction };
  });
}

/**
 * Carries surprises over to a question on the same subject, by the side that a choice takes and not by its wording:
 * someone who unexpectedly agreed with "ban cars" will disagree with "more parking".
 */
export function analogyScores(surprises: readonly Surprise[], { cues, sides }: Placed): number[] {
  const shift = new Float32Array(FACTORS - 1);
  if (cues)
    for (const surprise of surprises) addScaled(shift, surprise.direction, likenessOf(cues, surprise.cues));
  return sides.map((side) => dotProduct(side, shift));
}
