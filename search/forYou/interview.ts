import type { Interview } from '#core/api/forYou';
import { mostTelling } from '#ml/preferences/discriminating';
import { threadsToAskAbout } from '#store/preferences';
import { opening } from '../text/passage';
import { ballotOf, type Ballot } from './choices';
import type { PersonalScope } from './personalScope';
import { profileOf } from './profile';
import { questionsOf } from './questions';

const LOOKED_AT = 400;
const COMPARED = 60;
const QUESTION_CHARACTERS = 400;
/** A quick question's answers are shown whole. */
const ANSWER_CHARACTERS = { least: 40, most: 700 };
/** A choice between an answer and what may be none says nothing of taste. */
const LEAST_ANSWER_PROBABILITY = 0.7;

/** The quick question that would tell most about this person, from their raised forums while those have any. */
export async function interview(scope: PersonalScope, skipped: readonly number[]): Promise<Interview> {
  const { model, history, votes } = await profileOf(scope);
  const asked = new Set([...skipped, ...votes.map(({ threadId }) => threadId)]);
  const ballotsIn = (forumIds: number[]): Ballot[] => {
    const ballots: Ballot[] = [];
    for (const id of forumIds.length > 0 ? threadsToAskAbout(scope.store, forumIds, LOOKED_AT) : []) {
      const thread = asked.has(id) ? undefined : scope.thread(id);
      const ballot = thread && ballotOf(thread);
      if (ballot && isQuick(ballot) && ballots.push(ballot) === COMPARED) break;
    }
    return ballots;
  };
  const raised = ballotsIn(scope.forumIds('raise'));
  const ballots = raised.length > 0 ? raised : ballotsIn(scope.forumIds('normal', 'lower'));
  const questions = await questionsOf(scope.store, ballots);
  const [best] = mostTelling(model, history, questions, 1);
  const forums = scope.forumStances();
  if (!best) return { forums };

  const { thread, choices } = ballots[questions.indexOf(best)]!;
  return {
    forums,
    next: {
      threadId: String(thread.id),
      title: thread.title,
      forum: thread.forum,
      question: opening(thread.posts[0]!.text, QUESTION_CHARACTERS),
      // In posting order, which gives no hint of the one that was accepted.
      answers: thread.posts
        .filter((post) => choices.includes(post))
        .map(({ id, text }) => ({ postId: id, text })),
    },
  };
}

function isQuick({ choices }: Ballot): boolean {
  const { least, most } = ANSWER_CHARACTERS;
  return (
    choices.length > 1 &&
    choices.every(
      ({ text, judgment }) =>
        text.length >= least && text.length <= most && judgment.answerProbability >= LEAST_ANSWER_PROBABILITY,
    )
  );
}
