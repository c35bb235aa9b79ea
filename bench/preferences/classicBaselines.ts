import { groupBy } from '#ml/numbers';
import { addScaled, dotProduct } from '#ml/vectors';
import { randomMatrix, toShortfalls, zerosLike, type Matrix } from '#ml/preferences/matrix';
import { seededRandom } from '#ml/random';
import { hitRate } from './measure';
import type { NumberedTuple, Predictor, Training } from './sets';

const NEIGHBOURS = 32;
/** A correlation over this many common questions counts half. */
const HALF_TRUST_QUESTIONS = 10;
const PENALTIES = [3, 4.5, 6, 8, 11];
const STEPS = 60;

type Table = Record<'values' | 'slopes' | 'means' | 'variances', Matrix> & { l2: number };

export function mostCommon({ train, rowCount }: Training): Predictor {
  const counts = new Int32Array(rowCount);
  for (const { question, picked } of train) counts[question.rows[picked]!]!++;
  return (tuples) => tuples.map(({ question }) => question.rows.map((row) => counts[row]!));
}

/** The weighted vote of the nearest users who answered the question, by Pearson's correlation of 0-1 choice vectors. */
export function collaborativeFiltering({ train, userCount }: Training): Predictor {
  const byQuestion = groupBy(train, ({ question }) => question);
  const similarities = new Map<number, Float32Array>();
  for (const [user, history] of groupBy(train, (tuple) => tuple.user)) {
    const common = new Int32Array(userCount);
    const entries = new Int32Array(userCount);
    const matches = new Float32Array(userCount);
    for (const { question, picked } of history) {
      for (const other of byQuestion.get(question)!) {
        common[other.user]!++;
        entries[other.user]! += question.rows.length;
        if (other.picked === picked) matches[other.user]!++;
      }
    }
    const correlations = matches.map((matched, other) => {
      const count = common[other]!;
      const byChance = count ** 2 / entries[other]!;
      return ((matched - byChance) / (count - byChance)) * (count / (count + HALF_TRUST_QUESTIONS)) || 0;
    });
    similarities.set(user, correlations);
  }
  return (tuples) =>
    tuples.map(({ user, question }) => {
      const similarity = (other: NumberedTuple): number => similarities.get(user)?.[other.user] ?? 0;
      const others = byQuestion.get(question) ?? [];
      const least = Float32Array.from(others, similarity).sort().at(-NEIGHBOURS) ?? -1;
      const votes = question.rows.map(() => 0);
      for (const other of others)
        if (similarity(other) >= least) votes[other.picked]! += Math.max(1e-3, similarity(other));
      return votes;
    });
}

/** A choice's popularity and the user's leaning to its text. */
export function biasesOnly(training: Training): Predictor {
  return factorise(training, training.train, 0, 0);
}

/** Those biases and rank 16 under a softmax, with the L2 penalty that does best on the held-out part. */
export function tunedFactorisation(training: Training): Predictor {
  const rates = PENALTIES.map((penalty) =>
    hitRate(factorise(training, training.rest, 16, penalty), training.heldOut),
  );
  return factorise(training, training.train, 16, PENALTIES[rates.indexOf(Math.max(...rates))]!);
}

/** Full-batch Adam. */
function factorise(training: Training, tuples: NumberedTuple[], rank: number, penalty: number): Predictor {
  const { userCount, rowCount, wordings } = training;
  const random = seededRandom(1);
  const table = (rows: number, columns: number, l2: number): Table => {
    const values = randomMatrix(rows, columns, 0.05, random);
    return { values, l2, slopes: zerosLike(values), means: zerosLike(values), variances: zerosLike(values) };
  };
  const users = table(userCount, rank, penalty);
  const choices = table(rowCount, rank, penalty);
  const leanings = table(userCount, wordings.length, 1);
  const biases = table(2, Math.max(rowCount, wordings.length), 1);
  const [byRow, byWording] = biases.values as [Float32Array, Float32Array];
  const score = ({ user, question }: NumberedTuple): number[] =>
    question.rows.map((row, choice) => {
      const wording = question.wordings[choice]!;
      const bias = byRow[row]! + byWording[wording]! + leanings.values[user]![wording]!;
      return bias + dotProduct(users.values[user]!, choices.values[row]!);
    });

  for (let step = 1; step <= STEPS; step++) {
    for (const tuple of tuples) {
      const { user, question, picked } = tuple;
      toShortfalls(score(tuple), picked).forEach((shortfall, choice) => {
        const [row, wording] = [question.rows[choice]!, question.wordings[choice]!];
        biases.slopes[0]![row]! += shortfall;
        biases.slopes[1]![wording]! += shortfall;
        leanings.slopes[user]![wording]! += shortfall;
        addScaled(users.slopes[user]!, choices.values[row]!, shortfall);
        addScaled(choices.slopes[row]!, users.values[user]!, shortfall);
      });
    }
    const stride = 0.12 * (1 - step / (STEPS + 5)) * Math.sqrt(1 - 0.99 ** step);
    for (const { values, l2, slopes, means, variances } of [users, choices, leanings, biases]) {
      values.forEach((vector, row) => {
        const [mean, variance] = [means[row]!, variances[row]!];
        slopes[row]!.forEach((dataSlope, at) => {
          const slope = dataSlope - l2 * vector[at]!;
          mean[at] = 0.8 * mean[at]! + 0.2 * slope;
          variance[at] = 0.99 * variance[at]! + 0.01 * slope ** 2;
          vector[at]! += (stride * mean[at]) / (Math.sqrt(variance[at]) + 1e-8);
        });
        slopes[row]!.fill(0);
      });
    }
  }
  return (asked) => asked.map(score);
}
