import { describe, expect, it } from 'vitest';
import { reviewRequestSchema } from '#core/api/moderation';
import { searchRequestSchema } from '#core/api/search';
import type { Thread } from '#core/thread';
import { OPERATOR, VISITOR, type Viewer } from '#core/viewer';
import { finishBacklog } from '#services/backlog';
import { scratchInstallation, threadOf } from '../support/threads';
import { describeBothTopologies } from '../support/topologies';

const MIA: Viewer = { role: 'moderator', account: { id: 'mia', name: 'Mia' } };
const MAX: Viewer = { role: 'moderator', account: { id: 'max', name: 'Max' } };

const KETTLE = threadOf('Kettle trips the fuse', [
  'ann: My kettle trips the fuse whenever I switch it on. What is wrong with it?',
  { author: 'bob', text: 'Dry the base overnight with silica.', label: 'answer' },
  { author: 'cat', text: 'Same here with my zanzibar model.', label: 'non-answer' },
]);

async function setUp(threads: Thread[], env: Record<string, string> = {}) {
  const installation = await scratchInstallation(env);
  const { services, store } = installation;
  const load = async (list: Thread[]) => {
    await services.transfer.importThreads(OPERATOR, list);
    await finishBacklog(installation, () => undefined);
  };
  await load(threads);
  return {
    ...services,
    store,
    installation,
    load,
    find: async (q: string, viewer = VISITOR) =>
      (await services.search.search(viewer, searchRequestSchema.parse({ q }))).results.map(
        ({ postId }) => postId,
      ),
    queue: (request = {}, viewer = MIA) =>
      services.moderation.review(viewer, reviewRequestSchema.parse(request)).items,
  };
}

const reply = (postId: string, seen: 'none' | 'answer' | 'spam' = 'none') => ({
  threadId: '1',
  postId,
  seen,
});

describeBothTopologies(({ env }) => {
  it('a verdict changes search at once, and survives relabel, reindex, export and import', async () => {
    const site = await setUp([KETTLE], env);
    expect(await site.find('zanzibar')).toEqual([]);
    await site.moderation.judge(MIA, reply('p2'), 'solution');
    expect(await site.find('zanzibar')).toEqual(['p2']);
    expect(await site.threads.read(VISITOR, '1')).toMatchObject({ pinnedId: 'p2' });

    site.learning.relabel(OPERATOR);
    site.search.reindex(OPERATOR);
    await site.load([{ ...KETTLE, title: 'Kettle trips the fuse again' }]);
    expect(await site.find('zanzibar')).toEqual(['p2']);

    const copy = await setUp([...site.transfer.exportThreads(OPERATOR)], env);
    expect(await copy.find('zanzibar')).toEqual(['p2']);
  });

  it('a word from a hidden, private or taken-down post leaks nowhere', async () => {
    const secret = threadOf('Toaster xylophonic hum', [
      'dan: My toaster hums, why?',
      { author: 'eve', text: 'Tighten the quixotically loose screw.', label: 'answer' },
    ]);
    const removals: Record<string, (site: Awaited<ReturnType<typeof setUp>>) => Promise<unknown>> = {
      spam: (site) => site.moderation.judge(MIA, reply('p1'), 'spam'),
      'hidden author': (site) => site.moderation.hideAuthor(MIA, reply('p1'), true),
      'hidden thread': (site) => site.moderation.hideThread(MIA, '1', true),
      private: (site) => site.load([{ ...secret, private: true }]),
      ...Object.fromEntries(
        (['thread', 'post', 'author'] as const).map((scope) => [
          `takedown of the ${scope}`,
          (site) => site.takedowns.takeDown(OPERATOR, { ...reply('p1'), scope }),
        ]),
      ),
    };
    for (const [name, remove] of Object.entries(removals)) {
      const site = await setUp([secret, KETTLE], env);
      const search = (q: string) => site.search.search(VISITOR, searchRequestSchema.parse({ q }));
      const everything = async () =>
        JSON.stringify([
          await site.search.suggest(VISITOR, 'quixo'),
          await search('quixoticaly'),
          await search('toaster'),
          await site.search.overview(VISITOR),
          await Promise.resolve()
            .then(() => site.threads.read(VISITOR, '1'))
            .catch(() => undefined),
        ]);
      expect(await everything(), name).toContain('quixotically');
      await remove(site);
      await site.load([{ ...secret, tags: ['recrawled'] }]);
      expect(await everything(), name).not.toContain('quixotically');
      expect(await search('quixotically'), name).toMatchObject({
        total: 0,
        unanswered: [],
        facets: { forums: [] },
      });

      const copy = await setUp([...site.transfer.exportThreads(OPERATOR)]);
      expect(await copy.find('quixotically'), `${name}, exported and imported`).toEqual([]);
    }
  });
});

describe('verdicts', () => {
  it('do not overwrite another moderator’s unawares', async () => {
    const { moderation, threads } = await setUp([KETTLE]);
    await moderation.judge(MIA, reply('p2'), 'answer');
    await expect(moderation.judge(MAX, reply('p2'), 'spam')).rejects.toThrow(
      'Mia marked this reply as an answer after you opened it',
    );
    expect(await moderation.judgeMany(MAX, [reply('p1'), reply('p2')], 'outdated')).toMatchObject({
      actionIds: [expect.any(Number)],
      refused: [{ postId: 'p2', verdict: 'answer' }],
    });
    await moderation.judge(MAX, reply('p2', 'answer'), 'spam');
    expect((await threads.read(VISITOR, '1')).replies).toMatchObject([{ id: 'p1', isOutdated: true }]);
  });

  it('are undone in order, and all of it is in the audit log', async () => {
    const { moderation } = await setUp([KETTLE]);
    const first = await moderation.judge(MIA, reply('p2'), 'answer');
    const second = await moderation.judge(MAX, reply('p2', 'answer'), 'spam');
    await expect(moderation.undo(MIA, first.actionIds)).rejects.toThrow('Max has judged this reply since');
    await moderation.undo(MAX, second.actionIds);
    expect(moderation.verdicts(MIA).verdicts).toEqual([
      { threadId: '1', postId: 'p2', verdict: 'answer', isStale: false },
    ]);
    await moderation.undo(MIA, first.actionIds);
    expect(moderation.verdicts(MIA).verdicts).toEqual([]);
    expect(moderation.auditLog(MIA).actions.map(({ actor, action }) => `${actor} ${action}`)).toEqual([
      'Mia undo',
      'Max undo',
      'Max verdict',
      'Mia verdict',
    ]);
  });

  it('are refused to readers, on a question, and on a thread that the moderator may not read', async () => {
    const { moderation, load } = await setUp([KETTLE]);
    await expect(moderation.judge({ role: 'reader' }, reply('p1'), 'spam')).rejects.toMatchObject({
      code: 'forbidden',
    });
    await expect(moderation.judge(MIA, reply('p0'), 'spam')).rejects.toMatchObject({ code: 'invalid' });
    await moderation.judge(OPERATOR, reply('p1'), 'answer');
    await load([{ ...KETTLE, private: true }]);
    await expect(moderation.judge(MIA, reply('p2'), 'spam')).rejects.toMatchObject({ code: 'not-found' });
    expect(
      JSON.stringify([moderation.auditLog(MIA), moderation.verdicts(MIA), moderation.hidden(MIA)]),
    ).not.toMatch(/Kettle|bob|p1/);
  });

  it('hide a thread or an author reversibly', async () => {
    const { moderation, find } = await setUp([KETTLE]);
    const hidden = await moderation.hideThread(MIA, '1', true);
    await moderation.hideAuthor(MIA, reply('p1'), true);
    expect(moderation.hidden(MIA)).toMatchObject({
      threads: [{ title: KETTLE.title }],
      authors: [{ author: 'bob' }],
    });
    await moderation.undo(MAX, hidden.actionIds);
    expect(await find('silica')).toEqual([]);
    await moderation.hideAuthor(MAX, reply('p1'), false);
    expect(await find('silica')).toEqual(['p1']);
  });
});

describe('the review queue', () => {
  /** Thread n has one reply, to which the model is made to give the n-th score. */
  async function withScores(scores: number[], accepted = -1) {
    const threads = scores.map((_score, index) =>
      threadOf(
        `Thread ${index + 1}`,
        ['ann: Why?', { author: 'bob', text: 'Perhaps.', accepted: index === accepted }],
        { forum: index % 2 ? 'even.example' : 'odd.example' },
      ),
    );
    const site = await setUp(threads);
    const rowOf = (threadId: number) =>
      site.store.value('SELECT id FROM posts WHERE thread_id = ? AND position = 1', threadId);
    scores.forEach((score, index) =>
      site.store.run(
        'UPDATE predictions SET answer = ?, kind = ? WHERE post_id = ?',
        score,
        score < 0.2 ? 'bump' : 'other',
        rowOf(index + 1),
      ),
    );
    const order = (request = {}, viewer = MIA) =>
      site.queue(request, viewer).map(({ threadId, reason }) => `${threadId} ${reason}`);
    return {
      ...site,
      threads,
      order,
      show: (threadId: number, times: number) =>
        site.store.run('INSERT INTO shown_answers VALUES (?, ?)', rowOf(threadId), times),
    };
  }

  it('puts reports first, then disagreements, then doubt in threads that people find, and checks the most shown', async () => {
    const site = await withScores([0.49, 0.4, 0.1, 0.02, 0.99, 0.3, 0.25, 0.2, 0.15], 2);
    await site.feedback.report({ ...VISITOR, visitorToken: 'a' }, { threadId: '4', postId: 'p1' });
    site.show(2, 50);
    site.show(5, 900);
    expect(site.order({ limit: 7 })).toEqual([
      '4 reported',
      '3 disagreement',
      '2 borderline',
      '1 borderline',
      '6 borderline',
      '7 borderline',
      '5 most-shown',
    ]);
    expect(site.order({ forum: 'even.example', minScore: 20, maxScore: 35 })).toEqual([
      '6 borderline',
      '8 borderline',
    ]);
    expect(site.order({ kind: 'bump', minScore: 12 })).toEqual(['9 borderline']);
  });

  it('counts a reader once, changes nothing for others, and reopens the report on undo', async () => {
    const site = await withScores([0.9]);
    const before = JSON.stringify([...site.transfer.exportThreads(OPERATOR)]);
    for (const visitorToken of ['a', 'a', 'b'])
      await site.feedback.report({ ...VISITOR, visitorToken }, reply('p1'));
    expect(site.queue()).toMatchObject([{ reason: 'reported', reports: 2 }]);
    expect(JSON.stringify([...site.transfer.exportThreads(OPERATOR)])).toBe(before);
    const { actionIds } = await site.moderation.judge(MIA, reply('p1'), 'non-answer');
    expect(site.order()).toEqual([]);
    await site.moderation.undo(MIA, actionIds);
    expect(site.order()).toEqual(['1 reported']);
  });

  it('limits how fast one address may report', async () => {
    const site = await withScores([0.9]);
    const report = (address: string, token: number) =>
      site.feedback.report({ ...VISITOR, address, visitorToken: String(token) }, reply('p1'));
    for (let token = 0; token < 20; token++) await report(`2001:db8::${token}`, token);
    await expect(report('2001:db8::99', 99)).rejects.toMatchObject({ code: 'rate-limited' });
    await expect(report('192.0.2.1', 100)).resolves.toBeUndefined();
  });

  it('brings back a post whose text changed, with its verdict still in force', async () => {
    const site = await withScores([0.3]);
    await site.moderation.judge(MIA, reply('p1'), 'answer');
    await site.load([
      threadOf('Thread 1', ['ann: Why?', 'bob: Perhaps buy my zeppelin.'], { forum: 'odd.example' }),
    ]);
    expect(site.order()).toEqual(['1 edited']);
    expect(await site.find('zeppelin')).toEqual(['p1']);
    await site.moderation.judge(MIA, reply('p1', 'answer'), 'answer');
    expect(site.order()).toEqual([]);
  });

  it('keeps a skipped post from that moderator alone', async () => {
    const site = await withScores([0.4]);
    await site.moderation.skip(MIA, [reply('p1')]);
    expect([site.order(), site.order({}, MAX)]).toEqual([[], ['1 borderline']]);
  });
});
