import type { SearchRequest, SearchResponse } from '#core/api/search';
import type { Settings } from '#core/settings';
import { OPERATOR, type Viewer } from '#core/viewer';
import { openStore, type Store } from '#store/store';
import { checkIndex, openIndex } from './engines/index';
import { readTotals } from './indexing/statistics';
import { Scope } from './scope';
import { search } from './search';

export interface LocalSearch {
  store: Store;
  search(request: SearchRequest, viewer?: Viewer): Promise<SearchResponse>;
  isEmpty(): boolean;
  close(): void;
}

/** Search on the calling thread, for a command: it starts no workers and counts nothing. `warn` hears each problem once. */
export async function openLocalSearch(
  settings: Settings,
  warn: (message: string) => void,
): Promise<LocalSearch> {
  await checkIndex(settings);
  const store = await openStore(settings.dataFolder);
  const isEmpty = (): boolean => readTotals(store).documents === 0;
  const warnings = new Set<string>();
  const index = await openIndex(store, settings, ({ message }) => {
    if (!warnings.has(message)) warn(message);
    warnings.add(message);
  });
  return {
    store,
    search: async (request, viewer = OPERATOR) =>
      (await search(new Scope(store, viewer, index), request)).response,
    isEmpty,
    close: () => store.close(),
  };
}
