import { randomUUID } from 'node:crypto';
import type { EnqueuedTask, Index, Meilisearch, Task } from 'meilisearch';
import { UnburyError } from '#core/errors';
import type { Store } from '#store/store';
import { readDocuments } from '../indexing/documentTable';
import type { Skipped } from '../indexing/writeIndex';
import {
  apiCodeOf,
  connectMeilisearch,
  explainFailure,
  indexName,
  isWiped,
  type MeilisearchSettings,
} from './meilisearchClient';
import { INDEX_SETTINGS, MARKER_ID, toMeilisearchDocument } from './meilisearchIndex';
import {
  changesAfter,
  readMirrorState,
  writeMirrorState,
  type Marker,
  type MirrorState,
} from './mirrorState';

const BATCH_THREADS = 5000;
const REQUEST_TIMEOUT_MS = 30_000;
const TASK_TIMEOUT_MS = 600_000;
const TASK_POLL_MS = 25;

/** Keeps a Meilisearch index equal to the documents in SQLite, and fills it afresh whenever it is not the one it left. */
export class Mirror {
  readonly #client: Meilisearch;
  readonly #index: Index;

  constructor(
    private readonly store: Store,
    private readonly settings: MeilisearchSettings,
  ) {
    this.#client = connectMeilisearch(settings, REQUEST_TIMEOUT_MS);
    this.#index = this.#client.index(indexName(store));
  }

  /** Checks the index and sends it one batch of changes. Returns the documents that it refused. */
  async advance(): Promise<Skipped[]> {
    try {
      return await this.#send((await this.#intactState()) ?? (await this.#startAfresh()));
    } catch (error) {
      throw explainFailure(error, this.settings);
    }
  }

  /** Read through a filter, so that an index that has lost its settings has none. */
  async marker(): Promise<Marker | undefined> {
    try {
      return (await this.#index.search<Marker>('', { filter: `id = ${MARKER_ID}` })).hits[0];
    } catch (error) {
      if (isWiped(error)) return undefined;
      throw explainFailure(error, this.settings);
    }
  }

  async #intactState(): Promise<MirrorState | undefined> {
    const state = readMirrorState(this.store);
    const marker = await this.marker();
    const isIntact =
      state &&
      marker?.epoch === state.epoch &&
      marker.revision >= state.revision &&
      marker.revision <= state.sent;
    return isIntact ? state : undefined;
  }

  /** Until it is full again, searches use the built-in index. */
  async #startAfresh(): Promise<MirrorState> {
    const state = { epoch: randomUUID(), revision: 0, sent: 0 };
    writeMirrorState(this.store, state);
    // This fails, harmlessly, where there is no index.
    await this.#finished(this.#client.deleteIndex(this.#index.uid));
    await this.#succeeded(this.#index.updateSettings(INDEX_SETTINGS));
    await this.#succeeded(this.#add([{ id: MARKER_ID, epoch: state.epoch, revision: 0 }]));
    return state;
  }

  async #send(state: MirrorState): Promise<Skipped[]> {
    const changes = changesAfter(this.store, state.revision, BATCH_THREADS);
    const revision = changes.at(-1)?.revision;
    if (revision === undefined) return [];
    const threadIds = changes.map(({ threadId }) => threadId);
    const documents = readDocuments(this.store, threadIds);
    const present = new Set(documents.map(({ threadId }) => threadId));
    const removed = threadIds.filter((id) => !present.has(id));
    writeMirrorState(this.store, { ...state, sent: Math.max(state.sent, revision) });

    // Deleting fails on an index that was wiped meanwhile, and adding makes one without settings: the next check sees both.
    if (removed.length > 0) await this.#succeeded(this.#index.deleteDocuments(removed));
    const marker = { id: MARKER_ID, epoch: state.epoch, revision };
    const skipped = await this.#addSifting([...documents.map(toMeilisearchDocument), marker]);
    writeMirrorState(this.store, { ...state, revision, sent: Math.max(state.sent, revision) });
    return skipped;
  }

  /** One bad document fails its whole request, so a refused batch is halved until that document stands alone. */
  async #addSifting(documents: Record<string, unknown>[]): Promise<Skipped[]> {
    const refusal = await this.#refusalOf(documents);
    if (refusal === undefined) return [];
    if (documents.length === 1) return [{ threadId: Number(documents[0]?.id), cause: refusal }];
    const half = documents.length >> 1;
    return [
      ...(await this.#addSifting(documents.slice(0, half))),
      ...(await this.#addSifting(documents.slice(half))),
    ];
  }

  /** Why Meilisearch would not take these documents, where the fault is theirs and not the server's. */
  async #refusalOf(documents: Record<string, unknown>[]): Promise<string | undefined> {
    try {
      const task = await this.#finished(this.#add(documents));
      if (task.error?.code.includes('document')) return task.error.message;
      this.#requireSuccess(task);
      return undefined;
    } catch (error) {
      if (apiCodeOf(error) === 'payload_too_large') return 'It is larger than Meilisearch accepts.';
      throw error;
    }
  }

  #add(documents: Record<string, unknown>[]): Promise<EnqueuedTask> {
    return this.#index.addDocuments(documents, { primaryKey: 'id' });
  }

  async #finished(enqueued: Promise<EnqueuedTask>): Promise<Task> {
    return this.#client.tasks.waitForTask(await enqueued, {
      timeout: TASK_TIMEOUT_MS,
      interval: TASK_POLL_MS,
    });
  }

  async #succeeded(enqueued: Promise<EnqueuedTask>): Promise<void> {
    this.#requireSuccess(await this.#finished(enqueued));
  }

  #requireSuccess({ status, error }: Task): void {
    if (status === 'succeeded') return;
    throw new UnburyError(
      'unavailable',
      `Meilisearch could not update its index (${error?.message ?? status}); see its log.`,
    );
  }
}
