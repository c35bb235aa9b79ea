import { ANSWER_THRESHOLD, type Post, type Thread } from '#core/thread';
import { scoreInBatches } from '#ml/batches';
import { figuresOf, type Figure } from '#ml/evaluation/figures';
import type { ScorerData } from '#ml/modelFormat';
import { mean, sigmoid } from '#ml/numbers';
import { openScorer } from '#ml/openModel';
import type { Passage } from '#ml/passage';
import { shuffled, type Random } from '#ml/random';
import { givenAnswer, targetOf } from '#ml/training/targets';
import { testModel } from '../data';

export type Parts = Record<'train' | 'dev' | 'test', { threads: Thread[]; replies: number }>;

/**
 * The paper's protocol: undisputed replies, as many answers as non-answers, split 80/10/10 at random. Each part
 * has whole threads, with labels on its own replies only.
 */
export function splitReplies(threads: Thread[], random: Random): Parts {
  const replies = shuffled(
    threads.flatMap(({ posts }) => posts.slice(1)),
    random,
  );
  const sides = [true, false].map((side) => replies.filter((post) => givenAnswer(post) === side));
  const size = Math.min(...sides.map(({ length }) => length));
  const part = (from: number, to: number): Parts['train'] => {
    const chosen = new Set(
      sides.flatMap((side) => side.slice(Math.round(from * size), Math.round(to * size))),
    );
    const masked = (post: Post): Post =>
      chosen.has(post) ? post : { ...post, label: undefined, kind: undefined };
    return {
      threads: threads
        .filter(({ posts }) => posts.some((post) => chosen.has(post)))
        .map((thread) => ({ ...thread, posts: thread.posts.map(masked) })),
      replies: chosen.size,
    };
  };
  return { train: part(0, 0.8), dev: part(0.8, 0.9), test: part(0.9, 1) };
}

export async function testAccuracy(model: Uint8Array, threads: Thread[]): Promise<Figure> {
  return figuresOf([await testModel(model, threads)]).accuracy!;
}

/** For a model in the middle of its training, which has no file yet. */
export async function accuracyOf(data: ScorerData, passages: Passage[]): Promise<number> {
  const scores = (await scoreInBatches(await openScorer(data), passages)).flat();
  return mean(
    passages.flat().flatMap((post, at) => {
      const target = targetOf(post);
      return target ? Number(Number(sigmoid(scores[at]!.answer) >= ANSWER_THRESHOLD) === target.answer) : [];
    }),
  );
}

/** The thread that the paper discusses, read from its text, with the scores that it reports for each reply. */
export function appleTvThread(paper: string): {
  thread: Thread;
  reported: { rnn: string; logistic: string }[];
} {
  const example = paper.slice(paper.indexOf('My Apple TV'));
  const question = example.slice(0, example.indexOf('\n'));
  const replies = [...example.matchAll(/^\d\. (.+)\s+RNN Score[:,] ([\d.]+), LR Score: ([\d.]+)/gm)];
  // The paper says that the last reply is the asker's.
  const posts = replies.map(([, text = ''], at) => ({
    id: String(at + 1),
    author: at === replies.length - 1 ? 'asker' : `member ${at}`,
    text,
  }));
  return {
    thread: {
      url: 'https://forum.example/apple-tv',
      forum: 'forum.example',
      title: '',
      posts: [{ id: '0', author: 'asker', text: question }, ...posts],
    },
    reported: replies.map(([, , rnn = '', logistic = '']) => ({ rnn, logistic })),
  };
}
