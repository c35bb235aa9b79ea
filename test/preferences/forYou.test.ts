import { describe, expect, test, vi } from 'vitest';
import { searchRequestSchema } from '#core/api/search';
import { OPERATOR, VISITOR, type Viewer } from '#core/viewer';
import { range } from '#ml/numbers';
import { readMeta } from '#store/meta';
import { moveHistoryToAccount } from '#store/people';
import { livePreferenceModelId } from '#store/preferences';
import { threadIdByUrl } from '#store/readThread';
import { writeSiteSettings } from '#store/siteSettings';
import { scratchInstallation, threadOf } from '../support/threads';
import { TWO_WAYS, twoWaysThread } from './threads';

const visitor = (name: string): Viewer => ({ role: 'visitor', visitorToken: name, address: name });
const [ann, bob] = [visitor('ann'), visitor('bob')];
const PATIENCE = { timeout: 100_000, interval: 200 };

async function installed(threads = TWO_WAYS) {
  const { services, store } = await scratchInstallation();
  await services.transfer.importThreads(OPERATOR, threads);
  const ids = threads.map(({ url }) => threadIdByUrl(store, url)!);
  await vi.waitFor(
    () =>
      expect(
        store.count('SELECT (SELECT count(*) FROM label_queue) + (SELECT count(*) FROM index_queue)'),
      ).toBe(0),
    PATIENCE,
  );
  const request = (q: string) => searchRequestSchema.parse({ q });
  return {
    services,
    store,
    ids,
    vote: (viewer: Viewer, thread: number, postId: string, helped = true) =>
      services.votes.vote(viewer, { threadId: String(ids[thread]), postId, helped }),
    personal: (viewer: Viewer, q: string) => services.forYou.search(viewer, request(q)),
    plain: (viewer: Viewer, q: string) => services.search.search(viewer, request(q)),
  };
}

describe('a personal search', () => {
  test('is the plain one until a vote, follows each vote at once, and gives true reasons', async () => {
    const { vote, personal, plain, store } = await installed();
    const before = await plain(ann, 'stopped working');
    const fresh = await personal(ann, 'stopped working');
    expect(before.results).toHaveLength(8);
    expect(fresh).toMatchObject({ ...before, picks: 0, tastes: [] });
    expect(store.count('SELECT count(*) FROM people')).toBe(0);

    await vote(ann, 0, 'command');
    await vote(bob, 0, 'menu');
    const answers = async (viewer: Viewer) =>
      new Set((await personal(viewer, 'stopped working')).results.map(({ postId }) => postId));
    expect(await answers(ann)).toEqual(new Set(['command']));
    expect(await answers(bob)).toEqual(new Set(['menu']));
    expect(await plain(ann, 'stopped working')).toEqual(before);

    await vote(bob, 1, 'menu');
    await vote(bob, 2, 'menu');
    await vote(bob, 3, 'command');
    const [scanner] = (await personal(bob, 'scanner')).results;
    expect(scanner).toMatchObject({ postId: 'command', reason: 'You chose this answer yourself.' });
    const [monitor] = (await personal(bob, 'monitor')).results;
    expect(monitor).toMatchObject({
      postId: 'menu',
      reason: 'You chose the answer that uses menus and settings 3 times out of 4.',
    });
    expect(monitor!.snippet.slice(...monitor!.snippetHighlights[0]!)).toBe('monitor');

    await vote(ann, 0, 'command', false);
    expect(await personal(ann, 'stopped working')).toEqual(fresh);
  });

  test('never puts an answer that was tried in vain above the fix', async () => {
    const tried = twoWaysThread('modem', false);
    const [question, menu, command] = tried.posts;
    const failure = {
      id: 'no',
      author: question!.author,
      text: 'That changed nothing.',
      label: 'non-answer' as const,
      kind: 'details' as const,
    };
    tried.posts = [question!, menu!, failure, { ...command!, accepted: true }];
    const { vote, personal } = await installed([...TWO_WAYS, tried]);
    for (const thread of range(8)) await vote(bob, thread, 'menu');
    expect((await personal(bob, 'modem')).results).toMatchObject([{ postId: 'command' }]);
  });

  test('keeps the answer that the search itself asks for', async () => {
    const { vote, personal } = await installed();
    for (const thread of [0, 1, 2]) await vote(bob, thread, 'menu');
    for (const q of ['monitorctl', 'monitor author:ada'])
      expect((await personal(bob, q)).results[0], q).toMatchObject({ postId: 'command', isPersonal: false });
  });

  test('learns nothing from a vote for the only answer', async () => {
    const lone = threadOf('Lone printer', [
      'al: Help?',
      { author: 'bo', text: 'Run `lpr`.', label: 'answer' },
    ]);
    const { vote, personal } = await installed([lone, ...TWO_WAYS]);
    await vote(ann, 0, 'p1');
    const { picks, results } = await personal(ann, 'printer');
    expect([picks, results.some(({ isPersonal }) => isPersonal)]).toEqual([0, false]);
  });

  test('raises, lowers and blocks a forum for one person', async () => {
    const { services, personal } = await installed();
    const forums = async (viewer: Viewer) =>
      (await personal(viewer, 'stopped working')).results.map(({ forum }) => forum);
    const set = (stance: 'raise' | 'lower' | 'block' | 'normal') =>
      services.forYou.setStance(ann, { name: 'other.example', stance });
    const usual = await forums(bob);
    await set('raise');
    expect((await forums(ann)).slice(0, 2)).toEqual(['other.example', 'other.example']);
    expect((await services.forYou.feed(ann)).results[0]!.source).toBe('New in a forum that you raised');
    await set('lower');
    expect((await forums(ann)).slice(-2)).toEqual(['other.example', 'other.example']);
    await set('block');
    expect(JSON.stringify((await personal(ann, 'stopped working')).facets)).not.toContain('other.example');
    expect((await services.forYou.feed(ann)).results.map(({ forum }) => forum)).toEqual(
      Array(6).fill('forum.example'),
    );
    expect(await forums(bob)).toEqual(usual);
    await set('normal');
    expect(await forums(ann)).toEqual(usual);
    await expect(services.forYou.setStance(bob, { name: 'nowhere', stance: 'raise' })).rejects.toThrow(
      'no such forum',
    );
  });
});

test('the feed starts with threads like those voted in', async () => {
  const bread = (title: string) =>
    threadOf(title, [
      `al: ${title}, why?`,
      { author: 'bo', text: 'Feed the sourdough starter.', label: 'answer' },
    ]);
  const { services, vote } = await installed([
    bread('Sourdough loaf is flat'),
    bread('Sourdough loaf is dense'),
    ...TWO_WAYS,
  ]);
  await vote(ann, 0, 'p1');
  const { results } = await services.forYou.feed(ann);
  expect(results[0]).toMatchObject({
    title: 'Sourdough loaf is dense',
    source: 'Related to “Sourdough loaf is flat”, where you voted',
  });
  expect(results).toHaveLength(9);
});

test('the quick questions start with answers that differ, and none is asked twice', async () => {
  const answer = (text: string) => ({ author: 'bo', text, label: 'answer' as const });
  const alike = threadOf('Two of a kind', [
    'al: My mouse is dead.',
    answer('Replace the battery of the mouse with a new one.'),
    answer('Replace the battery in the mouse with a new one.'),
  ]);
  const { services, ids, vote } = await installed([TWO_WAYS[0]!, alike]);
  const next = async (seen: number[]) => (await services.forYou.interview(ann, seen)).next;
  expect((await next([]))!.answers.map(({ postId }) => postId)).toEqual(['command', 'menu']);
  await vote(ann, 0, 'menu');
  expect((await next([]))!.title).toBe('Two of a kind');
  expect(await next([ids[1]!])).toBeUndefined();
});

describe('a history', () => {
  test('is its owner’s alone, follows into an account, and is erased whole', async () => {
    const { services, store, vote, personal } = await installed();
    await vote(ann, 0, 'menu');
    await services.forYou.setStance(ann, { name: 'other.example', stance: 'block' });
    const kept = services.forYou.data(ann);
    expect(kept).toMatchObject({
      votes: [{ postId: 'menu', title: TWO_WAYS[0]!.title, url: TWO_WAYS[0]!.url }],
      forums: [{ name: 'other.example', stance: 'block' }],
    });
    const nothing = { votes: [], forums: [] };
    for (const other of [bob, VISITOR, OPERATOR]) expect(services.forYou.data(other)).toEqual(nothing);
    expect(store.column('SELECT key FROM people').join()).not.toContain('ann');

    const account: Viewer = { role: 'reader', account: { id: 'a1', name: 'Ann' } };
    await vote(account, 0, 'menu');
    moveHistoryToAccount(store, 'ann', 'a1');
    expect(services.forYou.data(account)).toMatchObject({ votes: [{ postId: 'menu' }], forums: kept.forums });
    expect(services.forYou.data(ann)).toEqual(nothing);
    expect((await personal(account, 'monitor')).picks).toBe(1);

    services.forYou.erase(account);
    for (const table of ['people', 'votes', 'forum_stances'])
      expect(store.count(`SELECT count(*) FROM ${table}`)).toBe(0);
    expect((await personal(account, 'monitor')).picks).toBe(0);
  });

  test('shows nothing of a thread that the viewer may no longer read', async () => {
    const { services, store, ids, vote } = await installed();
    await vote(ann, 0, 'menu');
    await services.forYou.feed(ann);
    store.run('UPDATE threads SET is_private = 1 WHERE id = ?', ids[0]);
    const shown = [
      await services.forYou.feed(ann),
      await services.forYou.interview(bob, []),
      services.forYou.data(ann),
    ];
    expect(JSON.stringify(shown)).not.toContain('printer');
    await expect(vote(bob, 0, 'menu')).rejects.toThrow('no such thread');
    await vote(ann, 0, 'menu', false);
    expect(services.forYou.data(ann).votes).toEqual([]);

    writeSiteSettings(store, { isPrivate: true });
    await expect(services.forYou.feed(ann)).rejects.toThrow('sign in');
  });
});

test('in the background, answers are encoded and a better model goes live', async () => {
  const threads = range(12).map((number) => twoWaysThread(`gadget${number}`));
  const { store, vote, personal } = await installed(threads);
  expect(store.count('SELECT count(*) FROM text_vectors')).toBe(0);
  await vote(ann, 0, 'command');
  await vi.waitFor(() => expect(store.count('SELECT count(*) FROM text_vectors')).toBe(3 * 12), PATIENCE);
  store.run("UPDATE posts SET text = text || ' Edited.' WHERE key = 'menu'");
  expect(store.count('SELECT count(*) FROM text_vectors')).toBe(2 * 12);
  expect((await personal(ann, 'gadget11')).results[0]!.postId).toBe('command');

  // Whatever else they like, all agree on the last thread, which no text could have told.
  for (const person of range(40)) {
    for (const thread of [person % 11, (person + 1) % 11])
      await vote(visitor(`v${person}`), thread, 'command');
    await vote(visitor(`v${person}`), 11, 'menu');
  }
  await vi.waitFor(() => expect(readMeta(store, 'preferencesTrainedAtVote')).toBeDefined(), PATIENCE);
  expect(livePreferenceModelId(store)).toBe(1);
  expect((await personal(ann, 'gadget11')).results[0]).toMatchObject({
    postId: 'menu',
    reason: 'Your votes and other people’s together point to this answer.',
  });
}, 200_000);
