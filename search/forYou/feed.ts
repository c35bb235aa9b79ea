import type { Feed } from '#core/api/forYou';
import { orderReplies } from '#core/judgment';
import { range } from '#ml/numbers';
import { related } from '../browse';
import { answersOf } from '../indexing/document';
import { toResult } from '../results';
import { personalise } from './personalise';
import type { PersonalScope } from './personalScope';
import { profileOf } from './profile';

const FEED_THREADS = 15;
/** The newest threads voted in stand for a person's interests. */
const INTERESTS = 5;

interface Entry {
  threadId: number;
  source: string;
}

/** Threads near those that the person voted in, in turn with the newest of their raised forums, then any new ones. */
export async function feed(scope: PersonalScope): Promise<Feed> {
  const profile = await profileOf(scope);
  const interests = [
    ...new Set(profile.votes.filter(({ isQuick }) => !isQuick).map(({ threadId }) => threadId)),
  ];
  const lists: Entry[][] = [];
  for (const id of interests.slice(0, INTERESTS)) {
    const source = `Related to “${scope.thread(id)?.title}”, where you voted`;
    lists.push((await related(scope, id)).map(({ threadId }) => ({ threadId: Number(threadId), source })));
  }
  const newest = (forumIds: number[], source: string): Entry[] => {
    if (forumIds.length === 0) return [];
    const threadIds = scope.store.column<number>(
      `SELECT thread_id FROM search_documents
       WHERE answer_count > 0 AND is_private <= ? AND +forum_id IN (SELECT value FROM json_each(?))
       ORDER BY asked_at DESC, thread_id DESC LIMIT ?`,
      ...[Number(scope.seesPrivate), JSON.stringify(forumIds), FEED_THREADS + profile.votes.length],
    );
    return threadIds.map((threadId) => ({ threadId, source }));
  };
  lists.push(newest(scope.forumIds('raise'), 'New in a forum that you raised'));
  const entries = [
    ...range(FEED_THREADS + profile.votes.length).flatMap((place) =>
      lists.flatMap((list) => list[place] ?? []),
    ),
    ...newest(scope.forumIds('normal'), 'Among the newest answered threads'),
    ...newest(scope.forumIds('lower'), 'Among the newest answered threads'),
  ];

  const seen = new Set(profile.votes.map(({ threadId }) => threadId));
  const shown = [];
  for (const { threadId, source } of entries) {
    if (shown.length === FEED_THREADS) break;
    const thread = seen.has(threadId) ? undefined : scope.thread(threadId);
    seen.add(threadId);
    const { pinned, answers } = orderReplies(thread ? answersOf(thread) : []);
    const answer = pinned ?? answers[0];
    if (thread && answer) shown.push({ result: toResult(thread, answer), source });
  }
  const personal = await personalise(
    scope,
    profile,
    shown.map(({ result }) => result),
  );
  const sources = shown.map(({ source }) => source);
  return {
    ...personal,
    results: personal.results.map((result, index) => ({ ...result, source: sources[index] })),
  };
}
