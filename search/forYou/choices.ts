import type { Judgment } from '#core/judgment';
import type { Prediction } from '#core/thread';
import type { Score } from '#ml/preferences/model';
import type { PackedQuestion, PackedVector } from '#ml/preferences/threadQuestion';
import type { StoredPost, StoredThread } from '#store/readThread';
import { answersOf } from '../indexing/document';

const MOST_CHOICES = 12;
/** The least lead in log odds that the plain order's answer starts with. */
const PLAIN_LEAD = 0.15;

/** A thread with the replies between which a person chooses. */
export interface Ballot {
  thread: StoredThread;
  choices: StoredPost[];
}

/** An answer's log odds for someone of whom nothing is known. Two or three votes outweigh an accepted mark. */
export function priorOf({ answerProbability, solutionProbability, badge }: Judgment): number {
  return 0.8 * answerProbability + 0.6 * solutionProbability + (badge === 'accepted' ? 0.3 : 0);
}

/** The classifier's own log odds that an asker accepts a reply, so that the text side learns only what it misses. */
export function askersPriorOf(prediction: Prediction | undefined): number {
  return Math.log(0.01 + (prediction?.solution ?? 0));
}

/** The plain order knows more than the priors do, such as the query, so its answer starts ahead. */
export function favourPlain(scores: Score[], plain: number): Score[] {
  const prior = Math.max(...scores.map((score, choice) => score.prior + (choice === plain ? 0 : PLAIN_LEAD)));
  return scores.with(plain, { ...scores[plain]!, prior });
}

/** The likeliest answers that are not outdated, and `wanted` in any case. */
export function ballotOf(thread: StoredThread, wanted?: StoredPost): Ballot {
  const choices = answersOf(thread)
    .filter(({ judgment }) => !judgment.isOutdated)
    .sort((a, b) => priorOf(b.judgment) - priorOf(a.judgment))
    .slice(0, MOST_CHOICES);
  return { thread, choices: wanted && !choices.includes(wanted) ? [...choices, wanted] : choices };
}

/** Whether the asker answered it with more about the problem, and a fix came later. No taste makes that the better reply. */
export function wasTriedInVain({ posts }: StoredThread, answer: StoredPost): boolean {
  const place = posts.indexOf(answer);
  const next = posts[place + 1];
  return (
    answer.judgment.badge === undefined &&
    next?.judgment.kind === 'details' &&
    next.author !== '' &&
    next.author === posts[0]!.author &&
    posts.findLastIndex(({ judgment }) => judgment.badge !== undefined) > place + 1
  );
}

/** The ballot in which a vote was a pick, if the reply is still there and had a rival. */
export function ballotOfVote(
  thread: StoredThread | undefined,
  postRowId: number,
): (Ballot & { picked: number }) | undefined {
  const post = thread?.posts.slice(1).find(({ rowId }) => rowId === postRowId);
  const ballot = thread && post && ballotOf(thread, post);
  return ballot && ballot.choices.length > 1
    ? { ...ballot, picked: ballot.choices.indexOf(post) }
    : undefined;
}

/** What the encoder reads of each post of a ballot. */
export function textsOf({ thread, choices }: Ballot): Map<StoredPost, string> {
  const question = thread.posts[0]!;
  return new Map([
    [question, `${thread.title}\n${question.text}`],
    ...choices.map((post) => [post, post.text] as const),
  ]);
}

/** `vectors` is by a post's row. */
export function packBallot(
  { thread, choices }: Ballot,
  vectors: ReadonlyMap<number, PackedVector>,
): PackedQuestion {
  return {
    vector: vectors.get(thread.posts[0]!.rowId)!,
    choices: choices.map(({ rowId, judgment }) => ({
      key: String(rowId),
      prior: priorOf(judgment),
      vector: vectors.get(rowId)!,
    })),
  };
}
