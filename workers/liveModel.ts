import type { Settings } from '#core/settings';
import type { Thread } from '#core/thread';
import type { ModelFile } from '#ml/classifier';
import { readModel } from '#ml/modelFile';
import { adapterBytes, liveAdapter } from '#store/adapters';
import type { StoredThread } from '#store/readThread';
import type { Store } from '#store/store';
import type { ModelVersions } from './modelJobs';
import type { Blob } from './runners/runner';

/** What a model job needs to know of the model that labels a forum. */
export interface LiveModel {
  model: ModelVersions;
  blobs: Blob[];
  /** What each prediction records. */
  version: string;
}

const baseModels = new WeakMap<Settings, ModelFile>();

/** Read once, so that a file replaced meanwhile cannot change the model under a running process. */
export async function baseModel(settings: Settings): Promise<ModelFile> {
  const model = baseModels.get(settings) ?? (await readModel(settings.model));
  baseModels.set(settings, model);
  return model;
}

/** With no forum, the model that a new forum would get. */
export function liveModel(store: Store, base: ModelFile, forumId: number | null): LiveModel {
  const adapter = liveAdapter(store, base.version, forumId);
  if (!adapter) return { model: { base: base.version }, blobs: [base], version: base.version };
  return {
    model: { base: base.version, adapter: adapter.version },
    blobs: [base, { version: adapter.version, bytes: adapterBytes(store, adapter.id) }],
    version: `${base.version}+${adapter.version}`,
  };
}

/** Only what the model reads: no judgment travels with it, and nothing that it has no use for. */
export function asModelInput({ url, forum, title, posts }: Thread | StoredThread): Thread {
  return {
    ...{ url, forum, title },
    posts: posts.map(({ id, author, createdAt, text, quotes, replyTo }) => ({
      id,
      author,
      createdAt,
      text,
      quotes,
      replyTo,
    })),
  };
}
