import type { Meilisearch } from 'meilisearch';
import { UnburyError } from '#core/errors';
import type { Store } from '#store/store';
import { readDocuments } from '../indexing/documentTable';
import { passes, type CandidateIndex, type CandidateRequest, type Candidates } from './candidateIndex';
import {
  isWiped,
  connectMeilisearch,
  explainFailure,
  indexName,
  type MeilisearchSettings,
} from './meilisearchClient';
import { askMeilisearch } from './meilisearchIndex';
import { changesAfter, readMirrorState } from './mirrorState';

const SEARCH_TIMEOUT_MS = 3000;
/** So many threads that Meilisearch has yet to take in are simply added to its candidates. */
const MOST_LAG = 300;
/** After a failure it is left alone for this long, so that searches do not each wait for it. */
const REST_MS = 2000;

/** Meilisearch, with another index to stand in for as long as it is out of reach or not filled. */
export class MirroredIndex implements CandidateIndex {
  readonly #client: Meilisearch;
  readonly #name: string;
  #restUntil = 0;

  constructor(
    private readonly store: Store,
    private readonly settings: MeilisearchSettings,
    private readonly standIn: CandidateIndex,
    private readonly onProblem: (problem: UnburyError) => void,
  ) {
    this.#client = connectMeilisearch(settings, SEARCH_TIMEOUT_MS);
    this.#name = indexName(store);
  }

  async candidates(request: CandidateRequest): Promise<Candidates> {
    if (Date.now() < this.#restUntil) return this.standIn.candidates(request);
    try {
      return await this.#ask(request);
    } catch (error) {
      this.#restUntil = Date.now() + REST_MS;
      this.onProblem(isWiped(error) ? notFilled() : explainFailure(error, this.settings));
      return this.standIn.candidates(request);
    }
  }

  async #ask(request: CandidateRequest): Promise<Candidates> {
    const state = readMirrorState(this.store);
    const lag = changesAfter(this.store, state?.revision ?? 0, MOST_LAG + 1).map(({ threadId }) => threadId);
    if (!state || lag.length > MOST_LAG) throw notFilled();
    const { marker, threadIds, isComplete } = await askMeilisearch(this.#client, this.#name, request);
    if (marker?.epoch !== state.epoch || marker.revision < state.revision) throw notFilled();
    const lagging = readDocuments(this.store, lag).filter((document) => passes(document, request.filter));
    return {
      threadIds: [...new Set([...threadIds, ...lagging.map(({ threadId }) => threadId)])],
      isComplete,
    };
  }
}

function notFilled(): UnburyError {
  return new UnburyError(
    'conflict',
    'Meilisearch does not hold these threads yet, so the built-in index answers; serve, crawl and import each fill it.',
  );
}
