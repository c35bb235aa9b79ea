import type { TakedownTargets } from '#core/api/takedownSearch';
import { codeOf } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { listActions } from '#store/audit';
import { findAuthorTargets, findThreadTargets } from '#store/takedownTargets';
import type { ServiceContext } from './context';
import { createAddressReader } from './forums/readByAddress';

const TAKEDOWNS_LISTED = 10;

export interface TakedownSearchService {
  /** A request for removal gives an address or a name, and neither need be in the search index. */
  find(viewer: Viewer, text: string, siteOrigin: string): Promise<TakedownTargets>;
}

export function createTakedownSearchService(context: ServiceContext): TakedownSearchService {
  const { store } = context;
  const readByAddress = createAddressReader(context);

  async function threadIdAt(viewer: Viewer, url: URL, siteOrigin: string): Promise<string | undefined> {
    if (url.origin === siteOrigin) return /^\/threads\/(\d+)/.exec(url.pathname)?.[1];
    return readByAddress(viewer, url.href).catch((error: unknown) => {
      if (codeOf(error) !== 'not-found') throw error;
      return undefined;
    });
  }

  return {
    async find(viewer, text, siteOrigin) {
      requireRole(viewer, 'admin');
      const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
      const threadId = url && (await threadIdAt(viewer, url, siteOrigin));
      return {
        threads: threadId ? findThreadTargets(store, Number(threadId)) : [],
        authors: text && !url ? findAuthorTargets(store, text) : [],
        done: listActions(store, Number.MAX_SAFE_INTEGER, TAKEDOWNS_LISTED, ['takedown']).map(
          ({ at, actorName, summary }) => ({ at: new Date(at).toISOString(), actor: actorName, summary }),
        ),
      };
    },
  };
}
