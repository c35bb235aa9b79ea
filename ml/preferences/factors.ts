import type { Random } from '../random';
import { NO_ROW, type Catalogue, type ListedPick } from './catalogue';
import { addScaled, dotProduct } from '../vectors';
import { randomMatrix, toShortfalls, zerosLike, type Matrix } from './matrix';

/** The first factor of every user is 1, which makes the first of a choice its bias. */
export const FACTORS = 20;
export const SWEEPS = 500;
const BURN_IN_SWEEPS = 150;
/** The spreads are learned only once the vectors have left their random start. */
const FIXED_SPREAD_SWEEPS = 20;
const FIRST_SPREAD = 0.3;
const STEP = 0.35;
const MOMENTUM = 0.88;
/** About how much one pick tells of a choice's factor. */
const PICK_CURVATURE = 0.6;

export interface Factors {
  /** By a choice's row. */
  choices: Matrix;
  /** The mean of the choices with each recurring wording, which stands in for a choice that has no row. */
  wordings: Matrix;
}

/** Vectors that move by Langevin dynamics: down the gradient, with momentum and as much noise as the posterior is wide. */
class Chain {
  readonly slopes: Matrix;
  private readonly velocities: Matrix;

  constructor(
    readonly vectors: Matrix,
    private readonly random: Random,
  ) {
    this.slopes = zerosLike(vectors);
    this.velocities = zerosLike(vectors);
  }

  /** `pull` is the slope of the log prior, and `curvature` sets the length of the step. */
  move(row: number, factor: number, pull: number, curvature: number): void {
    const step = STEP / Math.sqrt(curvature);
    const noise = Math.sqrt(12 * (1 - MOMENTUM ** 2)) * (this.random() - 0.5);
    const velocity = this.velocities[row]!;
    const slope = this.slopes[row]!;
    // Where the curvature was guessed too low, an unbounded velocity would throw the chain out for good.
    velocity[factor] = Math.max(
      -5,
      Math.min(5, MOMENTUM * velocity[factor]! + noise + step * (slope[factor]! + pull)),
    );
    this.vectors[row]![factor]! += step * velocity[factor];
    slope[factor] = 0;
  }
}

/**
 * Bayesian matrix factorisation with a softmax over the choices. It returns the choices' posterior means and learns
 * each factor's spread as it goes, so it has no penalty to tune. The users' vectors are thrown away.
 */
export function sampleFactors(
  allHistories: readonly ListedPick[][],
  catalogue: Catalogue,
  random: Random,
  onSweep: () => void,
): Factors {
  const histories = allHistories
    .map((history) => history.filter(({ question }) => !question.rows.includes(NO_ROW)))
    .filter(({ length }) => length > 0);
  const users = new Chain(randomMatrix(histories.length, FACTORS, 0.5, random), random);
  const choices = new Chain(randomMatrix(catalogue.rows.size, FACTORS, 0.05, random), random);
  for (const user of users.vectors) user[0] = 1;

  const wordingOf = new Int32Array(catalogue.rows.size).fill(NO_ROW);
  const evidence = new Float32Array(catalogue.rows.size);
  for (const { question } of histories.flat()) {
    question.rows.forEach((row, choice) => {
      wordingOf[row] = question.wordings[choice]!;
      evidence[row]! += PICK_CURVATURE / question.rows.length;
    });
  }
  const meansByWording = (vectors: Matrix): Matrix => {
    const sums = randomMatrix(catalogue.wordings.size, FACTORS, 0, random);
    const counts = sums.map(() => 1);
    wordingOf.forEach((wording, row) => {
      if (wording === NO_ROW) return;
      addScaled(sums[wording]!, vectors[row]!, 1);
      counts[wording]!++;
    });
    return sums.map((sum, wording) => sum.map((value) => value / counts[wording]!));
  };

  const means = zerosLike(choices.vectors);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    addSlopes(histories, users, choices);
    const centres = meansByWording(choices.vectors);
    for (let factor = 0; factor < FACTORS; factor++) {
      const offset = (row: number): number =>
        choices.vectors[row]![factor]! - (wordingOf[row] === NO_ROW ? 0 : centres[wordingOf[row]!]![factor]!);
      let offsetSquares = 2 * FIRST_SPREAD ** 2;
      let squares = 0;
      choices.vectors.forEach((vector, row) => {
        offsetSquares += offset(row) ** 2;
        squares += vector[factor]! ** 2 / means.length;
      });
      const precision = sweep < FIXED_SPREAD_SWEEPS ? FIRST_SPREAD ** -2 : (means.length + 2) / offsetSquares;
      evidence.forEach((amount, row) =>
        choices.move(row, factor, -precision * offset(row), precision + amount),
      );
      if (factor === 0) continue;
      histories.forEach(({ length }, user) =>
        users.move(user, factor, -users.vectors[user]![factor]!, 1 + length * squares),
      );
    }
    if (sweep >= BURN_IN_SWEEPS)
      means.forEach((mean, row) => addScaled(mean, choices.vectors[row]!, 1 / (SWEEPS - BURN_IN_SWEEPS)));
    onSweep();
  }
  return { choices: means, wordings: meansByWording(means) };
}

function addSlopes(histories: readonly ListedPick[][], users: Chain, choices: Chain): void {
  histories.forEach((history, index) => {
    const user = users.vectors[index]!;
    const userSlope = users.slopes[index]!;
    for (const { question, picked } of history) {
      const { rows, priors } = question;
      const shortfalls = toShortfalls(
        rows.map((row, choice) => priors[choice]! + dotProduct(user, choices.vectors[row]!)),
        picked,
      );
      for (let choice = 0; choice < rows.length; choice++) {
        addScaled(userSlope, choices.vectors[rows[choice]!]!, shortfalls[choice]!);
        addScaled(choices.slopes[rows[choice]!]!, user, shortfalls[choice]!);
      }
    }
  });
}
