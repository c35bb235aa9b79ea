import { seededRandom, shuffled } from '../random';
import { NO_ROW, type Listed } from './catalogue';
import type { Cues } from './cues';
import { FACTORS } from './factors';
import { addScaled, dotProduct } from '../vectors';
import { toShortfalls } from './matrix';
import { FEATURE_WIDTH } from './question';

const PASSES = 12;

/** A question with all that a user's vector meets. */
export interface Placed extends Listed {
  biases: number[];
  /** Without the bias, and empty for a choice that is known by its text alone. */
  factors: Float32Array[];
  /** The factors less those that the wording has in any question. */
  sides: Float32Array[];
  cues?: Cues;
  /** The greatest squared length of a choice's vector, which bounds the curvature of the loss. */
  reach: number;
}

/** The part of the model that is one user's alone. It starts at zero, and has a standard normal prior. */
export class UserVector {
  readonly factors = new Float32Array(FACTORS - 1);
  readonly taste = new Float32Array(FEATURE_WIDTH);
  private readonly leanings = new Map<number, Float32Array>();

  /** Finds the likeliest vector with everything else held still: a softmax regression, by dual coordinate ascent. */
  constructor(
    history: readonly { question: Placed; picked: number }[],
    private readonly cueWidth: number,
  ) {
    const random = seededRandom(history.length);
    const picks = history.map((pick) => ({ ...pick, duals: pick.question.rows.map(() => 0) }));
    for (let pass = 0; pass < PASSES; pass++) {
      for (const { question, picked, duals } of shuffled(picks, random)) {
        toShortfalls(this.scores(question), picked).forEach((shortfall, choice) => {
          const change = (shortfall - duals[choice]!) / (1 + question.reach);
          duals[choice]! += change;
          this.add(question, choice, change);
        });
      }
    }
  }

  scores(question: Placed): number[] {
    return question.priors.map(
      (prior, choice) => prior + this.factorScore(question, choice) + this.textScore(question, choice),
    );
  }

  factorScore({ biases, factors }: Placed, choice: number): number {
    return biases[choice]! + dotProduct(factors[choice]!, this.factors);
  }

  textScore({ features, wordings, cues }: Placed, choice: number): number {
    let score = dotProduct(features[choice]!, this.taste);
    const leaning = this.leanings.get(wordings[choice]!);
    if (!cues || !leaning) return score;
    const { indices, values } = cues;
    for (let at = 0; at < indices.length; at++) score += leaning[indices[at]!]! * values[at]!;
    return score;
  }

  private add({ factors, features, wordings, cues }: Placed, choice: number, amount: number): void {
    addScaled(this.factors, factors[choice]!, amount);
    addScaled(this.taste, features[choice]!, amount);
    const wording = wordings[choice]!;
    if (!cues || wording === NO_ROW) return;
    let leaning = this.leanings.get(wording);
    if (!leaning) this.leanings.set(wording, (leaning = new Float32Array(this.cueWidth)));
    const { indices, values } = cues;
    for (let at = 0; at < indices.length; at++) leaning[indices[at]!]! += amount * values[at]!;
  }
}
