import type { Feed, PersonalResult } from '#core/api/forYou';
import type { SearchResult } from '#core/api/search';
import { indexOfLargest } from '#ml/preferences/matrix';
import { totalOf } from '#ml/preferences/model';
import type { Question } from '#ml/preferences/question';
import type { StoredPost, StoredThread } from '#store/readThread';
import { toResult } from '../results';
import type { TermWeights } from '../text/passage';
import { ballotOf, favourPlain, wasTriedInVain, type Ballot } from './choices';
import type { PersonalScope } from './personalScope';
import type { Profile } from './profile';
import { questionsOf } from './questions';
import { reasonFor } from './reasons';

const LISTED_TASTES = 4;

/** What a search has to say about the choice of an answer. */
export interface Searching {
  /** The terms to highlight. */
  weights(): TermWeights;
  /** Whether the search asked for something that the plain answer has and the other lacks. */
  insistsOn(thread: StoredThread, plain: StoredPost, other: StoredPost): boolean;
}

interface Verdict {
  post: StoredPost;
  reason: string;
}

/** Shows in each result the answer that this person is expected to pick. */
export async function personalise(
  scope: PersonalScope,
  profile: Profile,
  plainResults: readonly SearchResult[],
  searching?: Searching,
): Promise<Feed> {
  const ballots = plainResults.map(({ threadId, position }) => {
    const thread = scope.thread(Number(threadId))!;
    const plain = thread.posts[position]!;
    const choices = ballotOf(thread, plain).choices.filter(
      (post) => post === plain || profile.votedRows.has(post.rowId) || !wasTriedInVain(thread, post),
    );
    return { thread, choices, plain };
  });
  const open = profile.history.length > 0 ? ballots.filter(({ choices }) => choices.length > 1) : [];
  const questions = await questionsOf(scope.store, open);

  const results = ballots.map((ballot, index): PersonalResult => {
    const { thread, plain } = ballot;
    let { post, reason } = choose(profile, ballot, questions[open.indexOf(ballot)]);
    if (post !== plain && searching?.insistsOn(thread, plain, post))
      [post, reason] = [plain, 'This answer matches your search best.'];
    const result = plainResults[index]!;
    return {
      ...(post === plain
        ? result
        : { ...toResult(thread, post, searching?.weights()), duplicates: result.duplicates }),
      reason,
      isPersonal: post !== plain,
      stance: scope.stanceOn(thread.forumId),
    };
  });
  return {
    results,
    picks: profile.history.length,
    tastes: profile.habits
      .filter(({ times }) => times > 1)
      .slice(0, LISTED_TASTES)
      .map(({ phrase }) => phrase),
    forums: scope.forumStances(),
  };
}

function choose(
  { model, persona, habits, votedRows }: Profile,
  { choices, plain }: Ballot & { plain: StoredPost },
  question: Question | undefined,
): Verdict {
  const voted = [plain, ...choices].find(({ rowId }) => votedRows.has(rowId));
  if (voted) return { post: voted, reason: 'You chose this answer yourself.' };
  if (choices.length === 1) return { post: plain, reason: 'There is no other answer to choose here.' };
  const usual = { post: plain, reason: 'The usual answer: no vote of yours favours another enough.' };
  if (!question) return usual;

  const plainAt = choices.indexOf(plain);
  const scores = favourPlain(model.score(persona, question), plainAt);
  const totals = scores.map(totalOf);
  const best = indexOfLargest(totals);
  const rival = best === plainAt ? indexOfLargest(totals.with(best, -Infinity)) : plainAt;
  const scored = (at: number): Parameters<typeof reasonFor>[0] => ({
    choice: question.choices[at]!,
    score: scores[at]!,
  });
  const reason = reasonFor(scored(best), scored(rival), habits);
  return reason ? { post: choices[best]!, reason } : usual;
}
