import { KINDS } from '#core/thread';
import type { Calibration } from '../modelFormat';
import { sigmoid } from '../numbers';
import type { Passage } from '../passage';
import { NEVER, type Scorer } from '../scores';
import { scoreInBatches } from '../batches';
import { targetOf } from './targets';

/** How hard the line is held to leaving scores as they are, so that a handful of replies cannot bend it. */
const PRIOR = 5;
const NEWTON_STEPS = 30;
const SOLUTION = KINDS.indexOf('solution');

/** Platt scaling on passages that the model was not trained on. */
export async function calibrate(
  scorer: Scorer,
  passages: Passage[],
  knowsKinds: boolean,
): Promise<Calibration> {
  const scores = (await scoreInBatches(scorer, passages)).flat();
  const replies = passages.flat().flatMap((post, index) => {
    const target = targetOf(post);
    return target ? { target, scores: scores[index]! } : [];
  });
  const answers = replies.filter(({ target }) => target.answer && target.kinds);
  return {
    answer: fitLine(replies.map((reply) => [reply.scores.answer, reply.target.answer])),
    solution: knowsKinds
      ? fitLine(answers.map((reply) => [reply.scores.solution, reply.target.kinds![SOLUTION]!]))
      : [0, NEVER],
  };
}

function fitLine(points: [score: number, truth: number][]): [number, number] {
  let slope = 1;
  let bias = 0;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [bySlope, byBias, slopeSlope, slopeBias, biasBias] = [
      PRIOR * (slope - 1),
      PRIOR * bias,
      PRIOR,
      0,
      PRIOR,
    ];
    for (const [score, truth] of points) {
      const probability = sigmoid(slope * score + bias);
      const curvature = probability * (1 - probability);
      bySlope += (probability - truth) * score;
      byBias += probability - truth;
      slopeSlope += curvature * score * score;
      slopeBias += curvature * score;
      biasBias += curvature;
    }
    // Half steps, since a full one can overshoot where the scores are far too sure.
    const divisor = 2 * (slopeSlope * biasBias - slopeBias ** 2);
    slope -= (biasBias * bySlope - slopeBias * byBias) / divisor;
    bias -= (slopeSlope * byBias - slopeBias * bySlope) / divisor;
  }
  return [slope, bias];
}
