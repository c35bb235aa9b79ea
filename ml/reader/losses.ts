import { KINDS } from '#core/thread';
import { sum } from '../numbers';
import { isByAsker, type Passage } from '../passage';
import type { Tensor, Tensorflow } from '../tools/tensorflow';
import { isAnswerKind, type Target } from '../training/targets';
import { RELATIONS } from './inputs';
import type { Reading } from './network';

export interface Lesson {
  passage: Passage;
  /** One for each post. */
  targets: (Target | undefined)[];
}

const SOLUTION = KINDS.indexOf('solution');
/** Beside the kind's, which is 1. */
const WEIGHTS = {
  answer: 1,
  solution: 1,
  alone: 0.3,
  confirms: 1,
  order: 1,
};
const TINY = 1e-7;

const solutionOf = (target: Target | undefined): number => target?.kinds?.[SOLUTION] ?? 0;

export function lossOf(
  tf: Tensorflow,
  { kinds, kindsAlone, confirms }: Reading<Tensor>,
  lessons: Lesson[],
): Tensor {
  const targets = lessons.flatMap((lesson) => lesson.targets);
  const probabilities = tf.softmax(kinds);
  const total = tf.addN([
    kindLoss(tf, probabilities, targets),
    // Judging each post by itself too gives the reader a shorter path to learn by.
    tf.mul(kindLoss(tf, tf.softmax(kindsAlone), targets), WEIGHTS.alone),
    tf.mul(crossEntropy(tf, tf.softmax(confirms), lessons.flatMap(confirmations)), WEIGHTS.confirms),
    tf.mul(orderLoss(tf, probabilities, lessons), WEIGHTS.order),
  ]);
  return tf.div(total, targets.length);
}

function crossEntropy(tf: Tensorflow, probabilities: Tensor, wanted: number[]): Tensor {
  return tf.neg(
    tf.sum(
      tf.mul(tf.log(tf.add(probabilities, TINY)), tf.tensor(Float32Array.from(wanted), probabilities.shape)),
    ),
  );
}

/** Answer against non-answer, and where the kind is known, that and solution against the rest. */
function kindLoss(tf: Tensorflow, probabilities: Tensor, targets: (Target | undefined)[]): Tensor {
  const sides = KINDS.map((kind) =>
    [isAnswerKind(kind), !isAnswerKind(kind), kind === 'solution', kind !== 'solution'].map(Number),
  );
  const either = (weight: number, share: number): number[] => [weight * share, weight * (1 - share)];
  const wanted = targets.flatMap((target) => [
    ...(target?.kinds ?? KINDS.map(() => 0)),
    ...either(target ? WEIGHTS.answer : 0, target?.answer ?? 0),
    ...either(target?.kinds ? WEIGHTS.solution : 0, solutionOf(target)),
  ]);
  return crossEntropy(tf, tf.concat([probabilities, tf.matMul(probabilities, tf.tensor(sides))], 1), wanted);
}

/**
 * Whether each of the asker's replies is their first since a helper's fix. No label says so, but it teaches
 * "that worked" from "I will try that", which are both of the kind thanks.
 */
function confirmations({ passage, targets }: Lesson): number[] {
  return passage.flatMap((post, index) => {
    if (!targets[index]?.kinds || !isByAsker(passage, post)) return [0, 0];
    const confirmed = targets.filter(
      (_, at) => !isByAsker(passage, passage[at]) && RELATIONS.askersNext(passage, at) === index,
    );
    const share = 1 - confirmed.reduce((none, target) => none * (1 - solutionOf(target)), 1);
    return [share, 1 - share];
  });
}

/** In a thread with a fix, the fix should hold the thread's whole solution probability. */
function orderLoss(tf: Tensorflow, probabilities: Tensor, lessons: Lesson[]): Tensor {
  const rows = probabilities.shape[0];
  const fixes = new Float32Array(lessons.length * rows);
  const replies = new Float32Array(fixes.length);
  let row = 0;
  const weights = lessons.map(({ targets }, lesson) => {
    for (const target of targets) {
      fixes[lesson * rows + row] = Number(solutionOf(target) === 1);
      replies[lesson * rows + row++] = Number(target?.kinds !== undefined);
    }
    return Math.min(1, sum(targets.map((target) => Number(solutionOf(target) === 1))));
  });
  const solutions = tf.slice(probabilities, [0, SOLUTION], [rows, 1]);
  const within = (members: Float32Array): Tensor =>
    tf.add(tf.matMul(tf.tensor(members, [lessons.length, rows]), solutions), TINY);
  return crossEntropy(tf, tf.div(within(fixes), within(replies)), weights);
}
