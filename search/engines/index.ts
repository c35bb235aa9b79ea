import type { UnburyError } from '#core/errors';
import type { Settings } from '#core/settings';
import type { Store } from '#store/store';
import type { CandidateIndex } from './candidateIndex';
import { mirrorBacklog, readMirrorState } from './mirrorState';
import { SqliteIndex } from './sqliteIndex';

/** The engine that the settings name. `onProblem` hears whenever the built-in index has to stand in for it. */
export async function openIndex(
  store: Store,
  { meilisearch }: Pick<Settings, 'meilisearch'>,
  onProblem: (problem: UnburyError) => void,
): Promise<CandidateIndex> {
  const builtIn = new SqliteIndex(store);
  if (!meilisearch) return builtIn;
  const { MirroredIndex } = await import('./mirroredIndex');
  return new MirroredIndex(store, meilisearch, builtIn, onProblem);
}

/** Throws one sentence if the settings name a Meilisearch that is out of reach or refuses the key. */
export async function checkIndex({ meilisearch }: Pick<Settings, 'meilisearch'>): Promise<void> {
  if (meilisearch) await (await import('./meilisearchClient')).checkMeilisearch(meilisearch);
}

/** Returns a count of the threads that Meilisearch lacks. One that was wiped or replaced lacks them before the pipeline notices. */
export async function watchMirror(
  store: Store,
  { meilisearch }: Pick<Settings, 'meilisearch'>,
): Promise<() => number> {
  if (!meilisearch) return () => 0;
  const { Mirror } = await import('./mirror');
  const state = readMirrorState(store);
  // One that is out of reach is the pipeline's to report.
  const marker = await new Mirror(store, meilisearch).marker().catch(() => state);
  const lostEpoch = state && state.revision > 0 && marker?.epoch !== state.epoch ? state.epoch : undefined;
  return () =>
    mirrorBacklog(store) || Number(lostEpoch !== undefined && readMirrorState(store)?.epoch === lostEpoch);
}
