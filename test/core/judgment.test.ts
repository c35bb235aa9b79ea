import { describe, expect, it } from 'vitest';
import { judge, orderReplies } from '#core/judgment';
import type { Post } from '#core/thread';

const says = (answer: number, solution = 0, isAnswer = answer >= 0.5) =>
  ({ prediction: { answer, solution, isAnswer, kind: isAnswer ? 'attempt' : 'thanks' } }) as const;

describe('what a reply is', () => {
  it.each<[string, Partial<Post>, object]>([
    ['unread', {}, { isAnswer: false, judge: 'nobody' }],
    [
      'the model alone',
      says(0.8),
      { isAnswer: true, judge: 'model', answerProbability: 0.8, badge: undefined },
    ],
    ['a guess is never "accepted"', says(0.9, 0.9), { badge: 'likely-fix' }],
    [
      'the forum over the model',
      { ...says(0.1), accepted: true },
      { isAnswer: true, judge: 'forum', badge: 'accepted' },
    ],
    ['a label over the forum', { accepted: true, label: 'non-answer' }, { isAnswer: false, judge: 'label' }],
    [
      'a verdict over a label',
      { label: 'non-answer', verdict: 'answer' },
      { isAnswer: true, judge: 'moderator' },
    ],
    [
      'a verdict over everything',
      { ...says(1, 1), accepted: true, label: 'answer', verdict: 'non-answer' },
      { isAnswer: false, kind: 'other' },
    ],
    [
      'outdated',
      { accepted: true, verdict: 'outdated' },
      { isAnswer: true, isOutdated: true, badge: undefined },
    ],
  ])('%s', (_name, post, expected) => {
    expect(judge(post)).toMatchObject(expected);
  });
});

describe('the order of a thread', () => {
  const order = (posts: Record<string, Partial<Post>>) => {
    const { pinned, answers, nonAnswers } = orderReplies(
      Object.entries(posts).map(([id, post]) => ({ id, judgment: judge(post) })),
    );
    return [pinned?.id, ...answers.map(({ id }) => id), '|', ...nonAnswers.map(({ id }) => id)];
  };

  it('pins a likely fix even below the threshold, and sinks what is outdated', () => {
    const posts = {
      old: { verdict: 'outdated' },
      thanks: says(0.2),
      weak: says(0.6),
      strong: says(0.9),
      fix: says(0.4, 0.4, true),
      bump: says(0.3),
    } as const;
    expect(order(posts)).toEqual(['fix', 'strong', 'weak', 'old', '|', 'thanks', 'bump']);
  });

  it('does not put a doubtful reply above a sure answer for a slightly likelier fix', () => {
    expect(order({ doubtful: says(0.2, 0.16, true), sure: says(0.99, 0.08) })[0]).toBe('sure');
  });

  it('puts a moderator’s solution above the forum’s mark, and that above a guess', () => {
    expect(order({ guess: says(1, 1), marked: { accepted: true } })[0]).toBe('marked');
    expect(order({ marked: { accepted: true }, picked: { verdict: 'solution' } })[0]).toBe('picked');
  });
});
