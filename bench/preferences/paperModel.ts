import { Dense, Tower, Variables } from '#ml/preferences/encoder/tower';
import { seededRandom } from '#ml/random';
import { gatherRows } from '#ml/tools/gatherRows';
import { GLOVE_DIMENSIONS, loadGlove } from '#ml/tools/glove';
import type { Tensor, Tensorflow } from '#ml/tools/tensorflow';
import {
  batchesOf,
  perChoice,
  pickLoss,
  predictorOf,
  stepper,
  trainWhileBetter,
  wordsOf,
  type Batch,
} from './neural';
import type { Predictor, Training } from './sets';

// The paper gives these three.
const USER_WIDTH = 64;
const MODULE_WIDTH = 64;
const JOINT_WIDTH = 100;

const LSTM_WIDTH = 32;
const MOST_WORDS = 32;
const MARGIN = 1;
const SIAMESE_EPOCHS = 6;

export interface PaperOptions {
  siamese?: boolean;
  glove?: boolean;
  /**
   * The paper scores a choice by one dense layer over the two vectors side by side. Such a score is a sum of
   * a user-question term and a choice term, so the best choice cannot depend on the user or the question.
   */
  hiddenLayer?: boolean;
}

/** Qi, Bertero, Wood and Fung's model. */
export function paperModel(
  tf: Tensorflow,
  { rest, heldOut, userCount, questions, wordings }: Training,
  { siamese = true, glove = true, hiddenLayer = true }: PaperOptions,
): Predictor {
  const random = seededRandom(1);
  const vocabulary = new Map<string, number>();
  const idsOf = (text: string): number[] =>
    wordsOf(text)
      .slice(-MOST_WORDS)
      .map((word) => vocabulary.get(word) ?? vocabulary.set(word, vocabulary.size).size - 1);
  const questionWords = questions.map(({ text }) => idsOf(text));
  const choiceWords = wordings.map(idsOf);
  const start = new Float32Array(vocabulary.size * GLOVE_DIMENSIONS).map(() => random() - 0.5);
  const pretrained = glove ? loadGlove() : undefined;
  for (const [word, id] of vocabulary) start.set(pretrained?.vectorOf(word) ?? [], id * GLOVE_DIMENSIONS);

  const variables = new Variables(tf);
  const words = variables.of(tf.tensor(start, [vocabulary.size, GLOVE_DIMENSIONS]));
  const users = variables.matrix(userCount, USER_WIDTH, 0.05);
  const userLayer = new Dense(variables, USER_WIDTH, MODULE_WIDTH);
  const questionModule = new Tower(variables, GLOVE_DIMENSIONS, LSTM_WIDTH, MODULE_WIDTH);
  const jointLayer = new Dense(variables, 2 * MODULE_WIDTH, JOINT_WIDTH);

  /** A row for each id, with each distinct text encoded once. */
  function read(module: Tower, texts: number[][], ids: Int32Array): Tensor {
    const places = new Map([...new Set(ids)].map((id, place) => [id, place]));
    const distinct = [...places.keys()].map((id) => texts[id]!);
    const tokens = gatherRows(tf, words, Int32Array.from(distinct.flat()));
    const readings = tf.tanh(
      module.read(
        tokens,
        distinct.map(({ length }) => length),
      ),
    );
    return gatherRows(
      tf,
      readings,
      ids.map((id) => places.get(id)!),
    );
  }

  function userQuestion(batch: Batch): Tensor {
    const user = tf.tanh(
      userLayer.apply(
        gatherRows(
          tf,
          users,
          Int32Array.from(batch, (tuple) => tuple.user),
        ),
      ),
    );
    const question = read(
      questionModule,
      questionWords,
      Int32Array.from(batch, (tuple) => tuple.question.id),
    );
    return tf.tanh(jointLayer.apply(tf.concat([user, question], 1)));
  }

  /** The paper does not say what a pair is. Here it is two users on one question, similar if they picked alike. */
  function pairLoss(batch: Batch): Tensor {
    const firsts = Int32Array.from(batch.keys()).filter(
      (line) => batch[line]!.question === batch[line + 1]?.question,
    );
    const isDissimilar = Array.from(firsts, (line) =>
      Number(batch[line]!.picked !== batch[line + 1]!.picked),
    );
    const joint = userQuestion(batch);
    const seconds = firsts.map((line) => line + 1);
    return contrastiveLoss(
      tf,
      gatherRows(tf, joint, firsts),
      gatherRows(tf, joint, seconds),
      tf.tensor(isDissimilar),
      MARGIN,
    );
  }

  const pretrain = stepper(variables);
  for (let epoch = 0; siamese && epoch < SIAMESE_EPOCHS; epoch++)
    for (const batch of batchesOf(rest, random)) pretrain(() => pairLoss(batch));

  const choiceModule = new Tower(variables, GLOVE_DIMENSIONS, LSTM_WIDTH, MODULE_WIDTH);
  const hidden = hiddenLayer ? new Dense(variables, JOINT_WIDTH + MODULE_WIDTH, MODULE_WIDTH) : undefined;
  const scorer = new Dense(variables, hidden ? MODULE_WIDTH : JOINT_WIDTH + MODULE_WIDTH, 1);
  function logitsOf(batch: Batch): Tensor {
    const joint = gatherRows(
      tf,
      userQuestion(batch),
      perChoice(batch, (_tuple, _choice, line) => line),
    );
    const choice = read(
      choiceModule,
      choiceWords,
      perChoice(batch, ({ question }, at) => question.wordings[at]!),
    );
    const both = tf.concat([joint, choice], 1);
    return scorer.apply(hidden ? tf.relu(hidden.apply(both)) : both);
  }

  const step = stepper(variables);
  const epoch = (): void =>
    batchesOf(rest, random).forEach((batch) => step(() => pickLoss(tf, logitsOf(batch), batch)));
  return trainWhileBetter(variables, epoch, predictorOf(tf, logitsOf), heldOut);
}

/** The mean of half the squared distance of similar pairs, and of half the squared shortfall from the margin of the others. */
function contrastiveLoss(tf: Tensorflow, a: Tensor, b: Tensor, isDissimilar: Tensor, margin: number): Tensor {
  const squares = tf.sum(tf.square(tf.sub(a, b)), 1);
  const shortfalls = tf.relu(tf.sub(margin, tf.sqrt(tf.add(squares, 1e-8))));
  const losses = tf.add(
    tf.mul(tf.sub(1, isDissimilar), squares),
    tf.mul(isDissimilar, tf.square(shortfalls)),
  );
  return tf.mul(0.5, tf.mean(losses));
}
