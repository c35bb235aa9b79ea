import { workerData } from 'piscina';
import type { SearchRequest } from '#core/api/search';
import { toFailure, type Failure } from '#core/errors';
import type { Settings } from '#core/settings';
import type { Viewer } from '#core/viewer';
import type { Ticket } from '#store/queues';
import { connectStore, type Store } from '#store/store';
import { overview, related } from './browse';
import type { CandidateIndex } from './engines/candidateIndex';
import { openIndex } from './engines/index';
import type { Mirror } from './engines/mirror';
import { feed, interview, PersonalScope, personalSearch, type Person } from './forYou/index';
import { indexThreads } from './indexing/writeIndex';
import { Scope } from './scope';
import { search } from './search';
import { suggest } from './suggest';

export interface ThreadSetup {
  settings: Settings;
  readonly: boolean;
}

const { settings, readonly } = workerData as ThreadSetup;
let store: Store | undefined;
let index: Promise<CandidateIndex> | undefined;
let mirror: Mirror | undefined;

function connected(): Store {
  return (store ??= connectStore(settings.dataFolder, { readonly }));
}

async function scopeOf(viewer: Viewer): Promise<Scope> {
  // The stage that fills Meilisearch meets the same problems, and reports them to the admin.
  return new Scope(connected(), viewer, await (index ??= openIndex(connected(), settings, () => undefined)));
}

async function personalScopeOf({ role, id }: Person): Promise<PersonalScope> {
  return new PersonalScope(await scopeOf({ role }), id);
}

const CALLS = {
  search: async (viewer: Viewer, request: SearchRequest) => search(await scopeOf(viewer), request),
  suggest: async (viewer: Viewer, text: string) => suggest(await scopeOf(viewer), text),
  overview: async (viewer: Viewer) => overview(await scopeOf(viewer)),
  related: async (viewer: Viewer, threadId: number) => related(await scopeOf(viewer), threadId),
  personalSearch: async (person: Person, request: SearchRequest) =>
    personalSearch(await personalScopeOf(person), request),
  feed: async (person: Person) => feed(await personalScopeOf(person)),
  interview: async (person: Person, skipped: number[]) => interview(await personalScopeOf(person), skipped),
  index: (tickets: Ticket[]) => indexThreads(connected(), tickets),
  mirror: async (server: NonNullable<Settings['meilisearch']>) =>
    (mirror ??= new (await import('./engines/mirror')).Mirror(connected(), server)).advance(),
};

export type Calls = typeof CALLS;
export type Reply = { value: unknown } | { failure: Failure };

/** The entry of a worker thread that searches, or that writes the index, on a connection of its own. */
export default async function answer({ name, input }: { name: keyof Calls; input: never[] }): Promise<Reply> {
  try {
    const call: (...input: never[]) => unknown = CALLS[name];
    return { value: await call(...input) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}
