import { groupBy, mean, softmax, sum } from '../numbers';
import { addScaled, dotProduct, normalise } from '../vectors';
import { FACTORS } from './factors';
import { indexOfLargest, meanOf, type Matrix } from './matrix';
import { totalOf, type PreferenceModel } from './model';
import { FEATURE_WIDTH, type History, type Question } from './question';

/**
 * The questions whose answers would tell most about a user, the most telling first. Each is chosen for what the
 * history and the questions before it leave unknown, so that five do not ask the same thing five times.
 */
export function mostTelling(
  model: PreferenceModel,
  history: History,
  questions: readonly Question[],
  count: number,
): Question[] {
  const newcomer = model.personaOf([]);
  const directionsOf = (question: Question): Matrix =>
    informationOf(model, question, softmax(model.score(newcomer, question).map(totalOf)));
  const open = questions.map((question) => ({ question, directions: directionsOf(question) }));
  const answered = history.map(({ question }) => directionsOf(question));
  const learn = (directions: Matrix): void => {
    while (directions.length > 0) {
      const learned = directions.pop()!;
      discount(learned, [...directions, ...answered.flat(), ...open.flatMap((other) => other.directions)]);
    }
  };
  while (answered.length > 0) learn(answered.pop()!);

  const chosen: Question[] = [];
  while (chosen.length < count && open.length > 0) {
    const amounts = open.map(({ directions }) => sum(directions.map((row) => dotProduct(row, row))));
    const { question, directions } = open.splice(indexOfLargest(amounts), 1)[0]!;
    chosen.push(question);
    learn(directions);
  }
  return chosen;
}

/** Vectors whose outer products add up to the Fisher information that a pick holds about the user's vector. */
function informationOf(model: PreferenceModel, question: Question, probabilities: number[]): Matrix {
  const { factors, features } = model.place(question);
  const expected = new Float32Array(FACTORS + FEATURE_WIDTH);
  const vectors = probabilities.map((probability, choice) => {
    const vector = new Float32Array(expected.length);
    vector.set(factors[choice]!);
    vector.set(features[choice]!, FACTORS);
    addScaled(expected, vector, probability);
    return vector;
  });
  return vectors.map((vector, choice) =>
    vector.map((value, at) => Math.sqrt(probabilities[choice]!) * (value - expected[at]!)),
  );
}

/** Shrinks vectors along one direction by as much as observing it narrows a standard normal prior. */
function discount(learned: Float32Array, vectors: Matrix): void {
  const squared = dotProduct(learned, learned);
  if (squared === 0) return;
  const shrinkage = (1 - 1 / Math.sqrt(1 + squared)) / squared;
  for (const vector of vectors) addScaled(vector, learned, -shrinkage * dotProduct(vector, learned));
}

/** The paper's measure: for each question, the mean cosine distance between users who picked differently. */
export function interGroupDistances(
  users: readonly { vector: Float32Array; history: History }[],
): Map<Question, number> {
  const picks = users.flatMap(({ vector, history }) => {
    const direction = normalise(vector.slice());
    return history.map((pick) => ({ ...pick, direction }));
  });
  const distances = new Map<Question, number>();
  for (const [question, own] of groupBy(picks, (pick) => pick.question)) {
    // The mean cosine over all pairs from two groups is the product of the groups' mean directions.
    const groups = [...groupBy(own, ({ picked }) => picked).values()].map((group) =>
      meanOf(group.map(({ direction }) => direction)),
    );
    const pairs = groups.flatMap((a, index) => groups.slice(0, index).map((b) => 1 - dotProduct(a, b)));
    distances.set(question, pairs.length > 0 ? mean(pairs) : 0);
  }
  return distances;
}
