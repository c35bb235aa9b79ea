import { KINDS } from '#core/thread';
import { softmax, sum } from '../numbers';
import { isAnswerKind, type Target } from '../training/targets';

/** The slopes of the cross-entropy over the kinds. Without a kind, any of the right side will do. */
export function kindSlopes(target: Target, scores: number[]): number[] {
  const probabilities = softmax(scores);
  const answer = sum(probabilities.filter((_, kind) => isAnswerKind(KINDS[kind]!)));
  return probabilities.map((probability, kind) => {
    const share = isAnswerKind(KINDS[kind]!)
      ? target.answer / (answer + 1e-9)
      : (1 - target.answer) / (1 - answer + 1e-9);
    return probability - (target.kinds?.[kind] ?? probability * share);
  });
}
