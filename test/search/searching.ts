import { onTestFinished } from 'vitest';
import { readSettings } from '#core/settings';
import { VISITOR, type Viewer } from '#core/viewer';
import { openIndex } from '#search/engines/index';
import { Mirror } from '#search/engines/mirror';
import { mirrorBacklog } from '#search/engines/mirrorState';
import { indexThreads } from '#search/indexing/writeIndex';
import { Scope } from '#search/scope';
import { search } from '#search/search';
import { ensureForum } from '#store/forums';
import { dueForIndexing } from '#store/queues';
import { saveThread, threadChanged } from '#store/saveThread';
import { openStore, type Store } from '#store/store';
import { scratchFolder } from '../support/processes';

export interface Draft {
  title: string;
  question?: string;
  /** A string is an answer by a helper. */
  replies?: (string | Record<string, unknown>)[];
  forum?: string;
  askedAt?: string;
  category?: string;
  tags?: string[];
  isPrivate?: boolean;
}

/** A thread whose replies carry labels, so that no test depends on the model. */
export function threadOf({
  title,
  question = '',
  replies = ['Restart it.'],
  forum = 'help.example',
  askedAt,
  category,
  tags,
}: Draft) {
  const url = `https://${forum}/t/${encodeURIComponent(title)}`;
  const posts = replies.map((reply, index) => ({
    id: `p${index + 1}`,
    author: 'helper',
    url: `${url}#p${index + 1}`,
    label: 'answer' as const,
    ...{ text: '', ...(typeof reply === 'string' ? { text: reply } : reply) },
  }));
  return {
    url,
    forum,
    title,
    category,
    tags,
    posts: [{ id: 'p0', author: 'asker', text: question, createdAt: askedAt }, ...posts],
  };
}

export const nonAnswer = (text: string, more = {}) => ({
  text,
  label: 'non-answer',
  author: 'bystander',
  ...more,
});

export function save(store: Store, draft: Draft) {
  const thread = threadOf(draft);
  const { id } = saveThread(store, thread, {
    forumId: ensureForum(store, thread.forum),
    isPrivate: draft.isPrivate,
  });
  store.run('DELETE FROM label_queue');
  threadChanged(store, id);
  return id;
}

export function environmentOf(server?: { url: string; key: string }): Record<string, string> {
  return server ? { MEILI_URL: server.url, MEILI_KEY: server.key } : {};
}

/** A data folder that is indexed and searched on the test's own thread. It fails if another engine has to stand in. */
export async function openCorpus(drafts: Draft[] = [], server?: { url: string; key: string }) {
  const settings = readSettings({ data: scratchFolder() }, environmentOf(server));
  const store = await openStore(settings.dataFolder);
  const index = await openIndex(store, settings, (problem) => {
    throw problem;
  });
  const indexLocally = () => indexThreads(store, dueForIndexing(store, 10_000));
  const catchUp = async () => {
    const skipped = indexLocally();
    if (settings.meilisearch) {
      do skipped.push(...(await new Mirror(store, settings.meilisearch).advance()));
      while (mirrorBacklog(store) > 0);
    }
    return skipped;
  };
  const ids = store.transaction(() =>
    Object.fromEntries(drafts.map((draft) => [draft.title, save(store, draft)])),
  );
  await catchUp();
  const scope = (viewer: Viewer = VISITOR) => new Scope(store, viewer, index);
  const find = async (q: string, request = {}, viewer?: Viewer) =>
    (await search(scope(viewer), { q, forum: [], page: 1, limit: 10, ...request })).response;
  const titles = async (...args: Parameters<typeof find>) =>
    (await find(...args)).results.map(({ title }) => title);
  return { settings, store, index, ids, indexLocally, catchUp, scope, find, titles };
}

export type Corpus = Awaited<ReturnType<typeof openCorpus>>;

/** For one test. */
export async function corpusOf(...args: Parameters<typeof openCorpus>) {
  const corpus = await openCorpus(...args);
  onTestFinished(() => corpus.store.close());
  return corpus;
}
