import { describe, expect, it } from 'vitest';
import type { Kind } from '#core/thread';
import { figuresOf } from '#ml/evaluation/figures';
import { sequencesOf, stems } from '#ml/paper/preprocess';
import { passagesOf } from '#ml/passage';
import { wordIdsOf } from '#ml/reader/inputs';
import { tokenise } from '#ml/text/tokens';
import { isAnswerKind, targetOf } from '#ml/training/targets';
import { threadOf } from '../support/threads';

function reply(kind: Kind, answer: number, solution = 0, agreed?: boolean) {
  const label = isAnswerKind(kind) ? ('answer' as const) : ('non-answer' as const);
  return {
    prediction: { answer, solution, kind: 'attempt' as const, isAnswer: answer >= 0.5 || solution >= 0.3 },
    given: { label, kind, agreed },
  };
}

describe('figures', () => {
  const threads = [
    { forum: 'a', replies: [reply('attempt', 0.9), reply('solution', 0.4, 0.35), reply('thanks', 0.4)] },
    { forum: 'a', replies: [reply('question', 0.8), reply('solution', 0.7), reply('bump', 0.99, 0, false)] },
  ];

  it('match those worked out on paper', () => {
    const expected = {
      accuracy: 3 / 5,
      balancedAccuracy: (2 / 3 + 1 / 2) / 2,
      auc: 3.5 / 6,
      calibrationError: (0.1 + 0.2 + 0.8 + 0.3) / 5,
      solutionsKept: 1,
      nonAnswersKept: 2 / 3,
      solutionFirst: 1 / 2,
      meanAveragePrecision: (1 + 1 / 3) / 2,
    };
    const figures = figuresOf([threads]);
    for (const [name, value] of Object.entries(expected)) {
      expect(figures[name as keyof typeof expected]!.value, name).toBeCloseTo(value, 9);
    }
  });

  it('resample whole threads, and weigh groups equally', () => {
    expect(figuresOf([threads]).accuracy).toEqual({ value: 3 / 5, low: 1 / 2, high: 2 / 3 });
    expect(figuresOf(threads.map((thread) => [thread])).accuracy!.value).toBeCloseTo((2 / 3 + 1 / 2) / 2, 9);
  });
});

it.each([
  [
    'Didn’t work!!! See docs (https://a.example/b), @Bob :)',
    "didn't work ! see docs <link> <mention> <smile>",
  ],
  [
    'Try this:\nint x = f(1);\nreturn x;\n}\nGood luck.I hope',
    'try this : <code> <code> <line> good luck . i hope',
  ],
  ['You can call reset_all() if it is stuck [image]', 'you can call reset_all ( if it is stuck <image>'],
])('%j has the right tokens', (text, tokens) => {
  expect(tokenise(text).join(' ')).toBe(tokens);
});

it('preprocesses as the paper does, and reads the reply alone or after the question', () => {
  expect(stems('The  naïve PRINTERS are working, thanks!')).toEqual(['nave', 'printer', 'work', 'thank']);
  const vocabulary = ['</R>', '<R>', '</Q>', '<Q>', 'color', 'sky', 'blue'];
  const [passage] = passagesOf(threadOf('', ['ann: What color is the sky?', 'bob: The sky is blue today.']));
  const read = (tMax: number, readsQuestion: boolean) =>
    sequencesOf(passage!, wordIdsOf(vocabulary), { tMax, readsQuestion })[1]!
      .map((id) => vocabulary[id])
      .join(' ');
  expect([read(1, false), read(5, true)]).toEqual(['sky', '<Q> color sky </Q> <R> sky blue </R>']);
});

it('trains on no disputed label, and on each reply of a long thread once', () => {
  const replies = Array.from({ length: 50 }, (_, at) => ({
    text: 'Try it.',
    label: 'answer' as const,
    agreed: at % 10 !== 0,
  }));
  const taught = passagesOf(threadOf('Long', ['ann: How?', ...replies]))
    .flat()
    .filter(targetOf);
  expect(taught.map(({ position }) => position)).toEqual(
    replies.flatMap(({ agreed }, at) => (agreed ? at + 1 : [])),
  );
});
