import { judge, orderReplies } from '#core/judgment';
import type { Post, Prediction, Thread } from '#core/thread';
import type { Classifier } from '../classifier';
import { mean } from '../numbers';

export interface ReplyOutcome {
  prediction: Prediction;
  given: Pick<Post, 'label' | 'kind' | 'agreed'>;
}

/** A thread's predictions beside its labels. */
export interface ThreadOutcome {
  forum: string;
  replies: ReplyOutcome[];
}

export async function outcomesOf(
  classifier: Classifier,
  threads: readonly Thread[],
): Promise<ThreadOutcome[]> {
  const predictions = await classifier.label(threads);
  return threads.map(({ forum, posts }, at) => ({
    forum,
    replies: posts.slice(1).map(({ label, kind, agreed }, index) => ({
      prediction: predictions[at]!.replies[index]!,
      given: { label, kind, agreed },
    })),
  }));
}

/** Whether the thread's page would show a solution first. Undefined where it has none. */
export function isSolutionFirst({ replies }: ThreadOutcome): boolean | undefined {
  if (!replies.some(({ given }) => given.kind === 'solution')) return undefined;
  const { pinned, answers, nonAnswers } = orderReplies(
    replies.map(({ prediction, given }) => ({ given, judgment: judge({ prediction }) })),
  );
  return (pinned ?? answers[0] ?? nonAnswers[0])?.given.kind === 'solution';
}

/** As SemEval has it: a thread without an answer scores 0, and an unlabelled reply counts as a non-answer. */
export function averagePrecision({ replies }: ThreadOutcome): number {
  const ranked = replies.toSorted((a, b) => b.prediction.answer - a.prediction.answer);
  const ranks = ranked.flatMap(({ given }, rank) => (given.label === 'answer' ? rank + 1 : []));
  return ranks.length > 0 ? mean(ranks.map((rank, found) => (found + 1) / rank)) : 0;
}
