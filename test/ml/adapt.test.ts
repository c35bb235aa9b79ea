import { describe, expect, it } from 'vitest';
import type { Thread, Verdict } from '#core/thread';
import { adapt } from '#ml/adapt';
import { loadClassifier } from '#ml/loadClassifier';
import { readModel } from '#ml/modelFile';
import { threadOf } from '../support/threads';
import { FIX, predict, QUESTION, shippedBytes } from './support';

/** A forum whose moderators count a request for details as an answer, which the shipped model does not. */
function threadsWith(verdict: Verdict, count = 40): Thread[] {
  return Array.from({ length: count }, (_, at) =>
    threadOf(`Printer ${at}`, [
      QUESTION,
      { author: 'staff', text: `Which version do you have? Can you post the log of day ${at}?`, verdict },
      { author: 'di', text: FIX, verdict: 'answer' },
      { author: 'ann', text: 'Thanks, I will try that.', verdict: at < 10 ? 'non-answer' : undefined },
    ]),
  );
}

const learned = await adapt(shippedBytes, threadsWith('answer'));

describe('learning from verdicts', () => {
  it("moves the model toward the moderators' view, and leaves the rest", async () => {
    const unseen = threadsWith('answer', 41)[40]!;
    const before = await predict(unseen);
    const after = await predict(unseen, await loadClassifier(shippedBytes, learned.adapter));
    expect(before.map(({ isAnswer }) => isAnswer)).toEqual([false, true, false]);
    expect(after.map(({ isAnswer }) => isAnswer)).toEqual([true, true, false]);
    expect(learned).toMatchObject({
      verdicts: 90,
      isBetter: true,
      before: { accuracy: 50 / 90 },
      after: { accuracy: 1 },
    });
  });

  it('is no better than a live adapter that learned from the same verdicts', async () => {
    const again = await adapt(shippedBytes, threadsWith('answer'), { current: learned.adapter });
    expect(again).toMatchObject({ isBetter: false, before: learned.after, after: learned.after });
  });

  it('does not train on outdated or spam', async () => {
    for (const verdict of ['outdated', 'spam'] as const) {
      expect((await adapt(shippedBytes, threadsWith(verdict))).verdicts).toBe(50);
    }
  });

  it('refuses too few verdicts', async () => {
    await expect(adapt(shippedBytes, threadsWith('answer', 9))).rejects.toThrow(
      /needs 30 verdicts.*there are 27 across 9/,
    );
  });

  it('refuses verdicts that are all on one side', async () => {
    await expect(adapt(shippedBytes, threadsWith('answer').slice(10))).rejects.toThrow(
      /60 of answer or solution and 0 of non-answer/,
    );
  });

  it("refuses another model's adapter", async () => {
    await expect(loadClassifier((await readModel('lstm')).bytes, learned.adapter)).rejects.toMatchObject({
      code: 'conflict',
    });
  });
});
