import { LRUCache } from 'lru-cache';
import { PreferenceModel, type Persona } from '#ml/preferences/model';
import type { History } from '#ml/preferences/question';
import { unpackWeights } from '#ml/preferences/weightsFile';
import { livePreferenceModelId, livePreferenceWeights } from '#store/preferences';
import type { Store } from '#store/store';
import { votesBy, votesVersion, type StoredVote } from '#store/votes';
import { ballotOfVote } from './choices';
import type { PersonalScope } from './personalScope';
import { questionsOf } from './questions';
import { habitsOf, type Habit } from './reasons';

const MOST_VOTES = 200;
/** How long an edit or a takedown of a thread that was voted in may go unnoticed. Nothing of it is shown. */
const PROFILE_MS = 5 * 60_000;

/** What the model makes of one person's newest votes. It is never stored. */
export interface Profile {
  model: PreferenceModel;
  votes: StoredVote[];
  votedRows: Set<number>;
  history: History;
  persona: Persona;
  habits: Habit[];
}

const models = new WeakMap<
  Store,
  { id: number; model: PreferenceModel; profiles: LRUCache<string, Profile> }
>();

/** Fits this person's vector again whenever their votes or the live model have changed. */
export async function profileOf(scope: PersonalScope): Promise<Profile> {
  const { store, personId = 0, viewer } = scope;
  const id = livePreferenceModelId(store);
  if (models.get(store)?.id !== id) {
    const weights = livePreferenceWeights(store);
    const profiles = new LRUCache<string, Profile>({ max: 200, ttl: PROFILE_MS });
    models.set(store, { id, model: new PreferenceModel(weights && unpackWeights(weights)), profiles });
  }
  const { model, profiles } = models.get(store)!;
  const key = `${personId} ${viewer.role} ${votesVersion(store, personId)}`;
  const known = profiles.get(key);
  if (known) return known;

  const votes = votesBy(store, personId, MOST_VOTES);
  const ballots = votes.flatMap(
    ({ threadId, postRowId }) => ballotOfVote(scope.thread(threadId), postRowId) ?? [],
  );
  const questions = await questionsOf(store, ballots);
  const history = ballots.map(({ picked }, index) => ({ question: questions[index]!, picked }));
  const persona = model.distinctPersonaOf(history);
  const votedRows = new Set(votes.map(({ postRowId }) => postRowId));
  const profile = { model, votes, votedRows, history, persona, habits: habitsOf(history, persona) };
  profiles.set(key, profile);
  return profile;
}
