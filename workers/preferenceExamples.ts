import { setImmediate } from 'node:timers/promises';
import type { Viewer } from '#core/viewer';
import { chunks, groupBy } from '#ml/numbers';
import type { Examples } from '#ml/preferences/retrain';
import type { PackedVector } from '#ml/preferences/threadQuestion';
import {
  askersPriorOf,
  ballotOf,
  ballotOfVote,
  packBallot,
  textsOf,
  type Ballot,
} from '#search/forYou/choices';
import { CONFIRMED_FIX, readTextVectors, saveTextVector, threadsWithFix } from '#store/preferences';
import { readThread, type StoredThread } from '#store/readThread';
import type { Store } from '#store/store';
import { newestVotes, type StoredVote } from '#store/votes';
import type { StageContext } from './stage';

export const THREADS_AT_ONCE = 40;
const MOST_VOTES = 20_000;
const ASKERS = { among: 10_000, limit: 2000 };
/** Chosen by id, so that a vote is held out of every model alike. */
const HOLD_OUT_EVERY = 5;
/** The model is shared, so it learns only from what everyone who may use the site can read. */
const ANY_READER: Viewer = { role: 'reader' };

type Picked = Ballot & { user: string; picked: number; isHeldOut: boolean; isAsker?: boolean };

/** The vectors of these ballots' posts, by row. Those that are missing are made and kept. */
export async function ensureVectors(
  { store, runner }: StageContext,
  ballots: readonly Ballot[],
): Promise<Map<number, PackedVector>> {
  const texts = [...new Map(ballots.flatMap((ballot) => [...textsOf(ballot)]))];
  const kept = readTextVectors(
    store,
    texts.map(([{ rowId }]) => rowId),
  );
  const vectors = new Map([...kept].map(([rowId, vector]) => [rowId, [...vector]]));
  const missing = texts.filter(([{ rowId }]) => !vectors.has(rowId));
  // The site's requests get their turn between two batches.
  if (missing.length === 0) return setImmediate(vectors);
  const made = await runner.run('encode', { texts: missing.map(([, text]) => text) });
  store.transaction(() =>
    missing.forEach(([post], index) => {
      vectors.set(post.rowId, made[index]!);
      saveTextVector(store, post, Int8Array.from(made[index]!));
    }),
  );
  return vectors;
}

/** The newest votes, and the askers' own picks: the replies that they accepted or confirmed. */
export async function gatherExamples(context: StageContext): Promise<Examples> {
  const { store } = context;
  const votes = groupBy(newestVotes(store, MOST_VOTES), ({ threadId }) => threadId);
  const examples: Examples = { questions: [], picks: [] };
  const places = new Map<string, number>();
  for (const threadIds of chunks(
    [...new Set([...votes.keys(), ...threadsWithFix(store, ASKERS)])],
    THREADS_AT_ONCE,
  )) {
    const picks = threadIds.flatMap((id) => picksIn(store, id, votes.get(id) ?? []));
    const vectors = await ensureVectors(context, picks);
    for (const pick of picks) {
      const { user, picked, isHeldOut, isAsker, choices } = pick;
      const name = [isAsker, ...choices.map(({ rowId }) => rowId)].join();
      if (!places.has(name)) {
        const question = packBallot(pick, vectors);
        // The usual priors know which reply was accepted, and would give the pick away.
        if (isAsker)
          choices.forEach(({ prediction }, at) => (question.choices[at]!.prior = askersPriorOf(prediction)));
        places.set(name, examples.questions.push(question) - 1);
      }
      examples.picks.push({ user, question: places.get(name)!, picked, isHeldOut });
    }
  }
  return examples;
}

function picksIn(store: Store, threadId: number, votes: readonly StoredVote[]): Picked[] {
  const thread = readThread(store, ANY_READER, threadId, { textOnly: true });
  if (!thread) return [];
  const voted = votes.flatMap(({ id, personId, postRowId }) => {
    const ballot = ballotOfVote(thread, postRowId);
    return ballot ? { ...ballot, user: String(personId), isHeldOut: id % HOLD_OUT_EVERY === 0 } : [];
  });
  return [...voted, ...askersPick(thread)];
}

function askersPick(thread: StoredThread): Picked[] {
  const ballot = ballotOf(thread);
  const picked = ballot.choices.findIndex(({ judgment }) => judgment.solutionProbability >= CONFIRMED_FIX);
  if (picked < 0 || ballot.choices.length < 2) return [];
  const user = `${thread.forumId} ${thread.posts[0]!.author || thread.id}`;
  return [{ ...ballot, user, picked, isHeldOut: false, isAsker: true }];
}
