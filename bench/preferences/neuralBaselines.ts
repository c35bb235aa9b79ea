import { chunks, groupBy } from '#ml/numbers';
import { Dense, Variables } from '#ml/preferences/encoder/tower';
import { seededRandom, shuffled } from '#ml/random';
import { gatherRows } from '#ml/tools/gatherRows';
import type { Tensor, Tensorflow } from '#ml/tools/tensorflow';
import { perChoice, pickLoss, predictorOf, stepper, trainWhileBetter, wordsOf, type Batch } from './neural';
import type { NumberedTuple, Predictor, Training } from './sets';

const BATCH_TUPLES = 2048;
const MEMORY_WIDTH = 32;
const MOST_MEMORIES = 64;
const MOST_QUERIES = 24;
const BATCH_STORIES = 128;

/** He and others' neural matrix factorisation: a product of embeddings beside a perceptron with three hidden layers. */
export function neuMf(tf: Tensorflow, { rest, heldOut, userCount, rowCount }: Training): Predictor {
  const variables = new Variables(tf);
  const users = variables.matrix(userCount, 40, 0.02);
  const choices = variables.matrix(rowCount, 40, 0.02);
  const layers = [new Dense(variables, 64, 32), new Dense(variables, 32, 16), new Dense(variables, 16, 8)];
  const scorer = new Dense(variables, 16, 1);
  function logitsOf(batch: Batch): Tensor {
    const parts = (table: Tensor, rows: Int32Array): Tensor[] =>
      tf.split(gatherRows(tf, table, rows), [8, 32], 1);
    const user = parts(
      users,
      perChoice(batch, (tuple) => tuple.user),
    );
    const choice = parts(
      choices,
      perChoice(batch, ({ question }, at) => question.rows[at]!),
    );
    const deep = layers.reduce((x, layer) => tf.relu(layer.apply(x)), tf.concat([user[1]!, choice[1]!], 1));
    return scorer.apply(tf.concat([tf.mul(user[0]!, choice[0]!), deep], 1));
  }
  const random = seededRandom(1);
  const step = stepper(variables);
  const epoch = (): void =>
    chunks(shuffled(rest, random), BATCH_TUPLES).forEach((batch) =>
      step(() => pickLoss(tf, logitsOf(batch), batch)),
    );
  return trainWhileBetter(variables, epoch, predictorOf(tf, logitsOf), heldOut);
}

interface Story {
  memories: Batch;
  queries: Batch;
}

/** An end-to-end memory network of one hop. The story is the user's picks, each a bag of the question's and the choice's words. */
export function memoryNetwork(
  tf: Tensorflow,
  { rest, heldOut, rowCount, questions, wordings }: Training,
): Predictor {
  const texts = [...questions.map(({ text }) => text), ...wordings].map(wordsOf);
  const shared = [...groupBy(texts.flat(), (word) => word)]
    .filter(([, uses]) => uses.length > 2)
    .map(([word]) => word);
  const vocabulary = [...new Set([...shared, ...wordings.flatMap(wordsOf)])];
  const bags = tf.tensor(
    texts.map((words) => vocabulary.map((word) => Number(words.includes(word)) / Math.sqrt(words.length))),
  );
  const variables = new Variables(tf);
  const embeddings = variables.matrix(vocabulary.length, 3 * MEMORY_WIDTH, 0.2);
  const answers = variables.matrix(rowCount, MEMORY_WIDTH, 0.05);
  const random = seededRandom(1);

  function logitsOf(stories: Story[]): Tensor {
    const [keys, values, queries] = tf.split(tf.matMul(bags, embeddings), 3, 1) as [Tensor, Tensor, Tensor];
    const widths = (part: keyof Story): number => Math.max(1, ...stories.map((story) => story[part].length));
    const slots = (part: keyof Story): (NumberedTuple | undefined)[] => {
      const length = widths(part);
      return stories.flatMap((story) => Array.from({ length }, (_, slot) => story[part][slot]));
    };
    const [remembered, asked] = [slots('memories'), slots('queries')];
    const embed = (table: Tensor, rows: number[]): Tensor =>
      tf.reshape(gatherRows(tf, table, Int32Array.from(rows)), [stories.length, -1, MEMORY_WIDTH]);
    const questionRows = (tuples: typeof asked): number[] => tuples.map((tuple) => tuple?.question.id ?? 0);
    const choiceRows = remembered.map(
      (tuple) => questions.length + (tuple?.question.wordings[tuple.picked] ?? 0),
    );
    const memory = (table: Tensor): Tensor =>
      tf.add(embed(table, questionRows(remembered)), embed(table, choiceRows));
    const padding = tf.tensor(
      remembered.map((tuple) => (tuple ? 0 : -30)),
      [stories.length, 1, widths('memories')],
    );

    const query = embed(queries, questionRows(asked));
    const attention = tf.softmax(tf.add(tf.matMul(query, memory(keys), false, true), padding));
    const states = tf.reshape(tf.add(query, tf.matMul(attention, memory(values))), [-1, MEMORY_WIDTH]);
    const batch = stories.flatMap((story) => story.queries);
    const places = [...asked.keys()].filter((slot) => asked[slot]);
    const state = gatherRows(
      tf,
      states,
      perChoice(batch, (_tuple, _choice, line) => places[line]!),
    );
    return tf.sum(
      tf.mul(
        state,
        gatherRows(
          tf,
          answers,
          perChoice(batch, ({ question }, at) => question.rows[at]!),
        ),
      ),
      1,
    );
  }

  const histories = groupBy(rest, ({ user }) => user);
  const storiesOf = (tuples: Batch, size: (count: number) => number): Story[] =>
    [...groupBy(tuples, ({ user }) => user)].flatMap(([user, own]) =>
      chunks(own, Math.min(MOST_QUERIES, size(own.length))).map((queries) => ({
        queries,
        memories: shuffled(histories.get(user) ?? [], random)
          .slice(0, MOST_MEMORIES + MOST_QUERIES)
          .filter((tuple) => !queries.includes(tuple))
          .slice(0, MOST_MEMORIES),
      })),
    );
  const predict: Predictor = (tuples) => {
    const stories = storiesOf(tuples, (count) => count);
    const inOrder = stories.flatMap(({ queries }) => queries);
    const scores = predictorOf(tf, () => logitsOf(stories))(inOrder);
    const byTuple = new Map(inOrder.map((tuple, line) => [tuple, scores[line]!]));
    return tuples.map((tuple) => byTuple.get(tuple)!);
  };
  const step = stepper(variables);
  const epoch = (): void => {
    const stories = storiesOf(shuffled(rest, random), (count) => Math.ceil(count / 3));
    for (const batch of chunks(shuffled(stories, random), BATCH_STORIES))
      step(() =>
        pickLoss(
          tf,
          logitsOf(batch),
          batch.flatMap(({ queries }) => queries),
        ),
      );
  };
  return trainWhileBetter(variables, epoch, predict, heldOut);
}
