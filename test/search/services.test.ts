import { Meilisearch } from 'meilisearch';
import { describe, expect, it, onTestFinished } from 'vitest';
import { threadViewSchema } from '#core/api/thread';
import { readSettings } from '#core/settings';
import { OPERATOR, VISITOR } from '#core/viewer';
import { indexName } from '#search/engines/meilisearchClient';
import { readMirrorState } from '#search/engines/mirrorState';
import { finishBacklog } from '#services/backlog';
import { openInstallation } from '#services/installation';
import { createSearchService } from '#services/search';
import { createThreadsService } from '#services/threads';
import { describeNeeding } from '../support/needs';
import { scratchFolder, startMeilisearch } from '../support/processes';
import { environmentOf, nonAnswer, save, type Draft } from './searching';

/** The real pipeline and worker threads. */
async function running(drafts: Draft[], server?: { url: string; key: string }, data = scratchFolder()) {
  const context = await openInstallation(
    readSettings({ data }, { ...environmentOf(server), UNBURY_LOG: 'silent' }),
    { crawl: false },
  );
  const search = createSearchService(context);
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= search.close().then(() => context.close()));
  onTestFinished(close);
  const ids = drafts.map((draft) => String(save(context.store, draft)));
  await finishBacklog(context, () => undefined);
  const titles = async (q: string) =>
    (await search.search(VISITOR, { q, forum: [], page: 1, limit: 10 })).results
      .map(({ title }) => title)
      .sort();
  return { ...context, data, search, threads: createThreadsService(context, search), ids, titles, close };
}

describe('the search service', () => {
  it('answers all through a reindex, and reports its health to admins alone', async () => {
    const { search, titles } = await running(
      Array.from({ length: 250 }, (_, n) => ({ title: `Fuse f${n}` })),
    );
    search.reindex(OPERATOR);
    do expect(await titles('f249')).toEqual(['Fuse f249']);
    while ((await search.health(OPERATOR)).pending > 0);
    expect(await search.health(OPERATOR)).toMatchObject({ engine: 'sqlite', documents: 250 });
    await expect(search.health({ role: 'moderator' })).rejects.toMatchObject({ code: 'forbidden' });
    expect(() => search.reindex(VISITOR)).toThrow(/sign in/);
  });

  it('counts shown replies and missed searches, but writes nothing while it searches', async () => {
    const { search, store, titles } = await running([{ title: 'Fuse blows' }]);
    for (const q of ['fuse', 'fuse', 'Volcano', 'volcano ', 'glacier', 'sam@mail.example', ''])
      await titles(q);
    expect(store.count('SELECT count(*) FROM shown_answers')).toBe(0);
    expect(search.weakQueries(OPERATOR)).toMatchObject([
      { query: 'volcano', times: 2, results: 0 },
      { query: 'glacier', times: 1 },
    ]);
    expect(store.column('SELECT times FROM shown_answers')).toEqual([2]);
    expect(() => search.weakQueries({ role: 'moderator' })).toThrow(/admin/);
  });
});

describe('a thread', () => {
  const fix = { text: 'Replace the relay under the seat.', author: 'Ada', accepted: true };
  const byAsker = (text: string, more = {}) => nonAnswer(text, { author: 'asker', ...more });

  it('has its fix pinned with the reply that confirms it', async () => {
    const quotes = [{ text: 'replace the  relay' }];
    const { threads, ids } = await running([
      {
        title: 'Horn is silent',
        replies: [
          'Check the fuse.',
          fix,
          'Check the wire.',
          { text: 'Buy pills', verdict: 'spam' },
          byAsker('That worked!', { quotes }),
        ],
      },
      {
        title: 'Horn is loud',
        replies: [
          fix,
          byAsker('Thanks, I will try that.', { kind: 'thanks' }),
          byAsker('Sadly that did not work.'),
        ],
      },
      {
        title: 'Lamp is dim',
        replies: [fix, 'Or the bulb.', byAsker('It works now.'), nonAnswer('@ada this fixed it for me')],
      },
      { title: 'Payroll', isPrivate: true },
    ]);
    const view = threadViewSchema.parse(await threads.read(VISITOR, ids[0]!));
    expect(view.replies.map(({ id }) => id)).toEqual(['p2', 'p1', 'p3', 'p5']);
    expect(view).toMatchObject({
      pinnedId: 'p2',
      confirmationId: 'p5',
      related: [{ title: 'Horn is loud' }],
    });
    expect(view.replies[3]).toMatchObject({ refersTo: ['p2'], isAsker: true, moderation: undefined });
    expect((await threads.read({ role: 'moderator' }, ids[0]!)).replies.at(-1)?.moderation).toMatchObject({
      isHidden: true,
    });
    expect((await threads.read(VISITOR, ids[1]!)).confirmationId).toBeUndefined();
    expect((await threads.read(VISITOR, ids[2]!)).confirmationId).toBe('p4');
    for (const id of [ids[3]!, '999', '1 OR 1'])
      await expect(threads.read(VISITOR, id)).rejects.toMatchObject({ code: 'not-found' });
    await expect(threads.explain(VISITOR, ids[0]!, 'p4')).rejects.toMatchObject({ code: 'not-found' });
  });

  it('says whose word decided each reply', async () => {
    const { threads, store, pipeline, ids } = await running([
      {
        title: 'Horn',
        replies: [
          { ...fix, label: undefined },
          { text: 'Try a new fuse, that should fix it.', label: undefined },
        ],
      },
    ]);
    store.run('INSERT INTO label_queue (thread_id, is_background) VALUES (1, 0)');
    await expect
      .poll(() => pipeline.settle([1]).then(() => store.count('SELECT count(*) FROM predictions')))
      .toBe(2);
    expect(await threads.explain(VISITOR, ids[0]!, 'p1')).toEqual({
      summary: expect.stringContaining('accepted'),
      reasons: [],
    });
    const { summary, reasons } = await threads.explain(VISITOR, ids[0]!, 'p2');
    expect(summary).toMatch(/^The model .*\d+%/);
    expect(reasons.length).toBeGreaterThan(0);
  });
});

describeNeeding(['meilisearch'], 'with Meilisearch', () => {
  async function started(port?: number) {
    const server = await startMeilisearch(port);
    onTestFinished(async () => void (await server.stop()));
    return { ...server, client: new Meilisearch({ host: server.url, apiKey: server.key }) };
  }
  const filled = (documents: number) => ({
    engine: 'meilisearch',
    version: expect.any(String),
    documents,
    pending: 0,
  });

  it('search goes on while it is wiped, stopped and replaced, and it refills unaided', async () => {
    const server = await started();
    const { search, store, pipeline, titles } = await running([{ title: 'Fuse one' }], server);
    const health = () => search.health(OPERATOR);
    expect(await health()).toEqual(filled(1));

    const index = server.client.index(indexName(store));
    for (const damage of [
      () => index.delete(),
      () => index.deleteAllDocuments(),
      () => index.resetSettings(),
    ]) {
      const { epoch } = readMirrorState(store)!;
      await damage().waitTask();
      expect(await titles('fuse')).toEqual(['Fuse one']);
      await expect.poll(() => readMirrorState(store)?.epoch).not.toBe(epoch);
      await expect.poll(health).toEqual(filled(1));
      expect(await index.getFilterableAttributes()).toContain('isPrivate');
    }

    await server.stop();
    await pipeline.settle([save(store, { title: 'Fuse two' })]);
    await expect.poll(() => titles('fuse')).toEqual(['Fuse one', 'Fuse two']);
    expect((await health()).problem).toMatch(/cannot be reached; start it/);
    await expect.poll(() => pipeline.report()?.problems).toMatchObject([{ stage: 'meilisearch' }]);

    await started(server.port);
    await expect.poll(health).toEqual(filled(2));
  });

  it('two installations share it, and a data folder can change engine or go back in time', async () => {
    const server = await started();
    const other = await running([{ title: 'Fuse of another' }], server);
    const before = await running([{ title: 'Fuse one' }]);
    await before.close();
    const { search, store, titles } = await running([{ title: 'Fuse two' }], server, before.data);
    expect(await search.health(OPERATOR)).toEqual(filled(2));
    expect(await titles('fuse')).toEqual(['Fuse one', 'Fuse two']);
    expect(await other.titles('fuse')).toEqual(['Fuse of another']);

    await other.close();
    const moved = await running([], await started(), other.data);
    expect(await moved.search.health(OPERATOR)).toEqual(filled(1));

    // As after restoring a backup, Meilisearch is ahead of the record.
    const { epoch } = readMirrorState(store)!;
    await server.client
      .index(indexName(store))
      .addDocuments([{ id: 0, epoch, revision: 99 }, { id: 77 }])
      .waitTask();
    await expect.poll(() => readMirrorState(store)?.epoch).not.toBe(epoch);
    await expect.poll(() => search.health(OPERATOR)).toEqual(filled(2));
  });
});
