import { describe, expect, it } from 'vitest';
import { OPERATOR, VISITOR, type Viewer } from '#core/viewer';
import { overview, related } from '#search/browse';
import { suggest } from '#search/suggest';
import { ensureForum, setOpenBoards } from '#store/forums';
import { readRecord } from '#store/readThread';
import { markThreadGone, savePosts, threadChanged } from '#store/saveThread';
import { writeSiteSettings } from '#store/siteSettings';
import type { Store } from '#store/store';
import { corpusOf, save, type Corpus, type Draft } from './searching';

const MODERATOR: Viewer = { role: 'moderator' };
// The public thread has the stem of "gardenings", but not that word.
const PUBLIC: Draft = { title: 'Boiler in the garden' };
const SECRET: Draft = {
  title: 'Boiler noise',
  replies: [{ text: 'Ask the zebrawood gardenings.', author: 'mole' }],
};

/** Everything that search can tell a viewer about the secret words. */
async function probe({ find, scope, ids }: Corpus, viewer: Viewer) {
  const responses = await Promise.all(
    ['zebrawood', 'zebrawod', 'gardeinngs', '"zebrawood gardenings"', 'boiler author:mole'].map((q) =>
      find(q, {}, viewer),
    ),
  );
  const suggestions = await Promise.all(
    ['zebra', 'boiler zeb', 'gardenin', 'zebrawood '].map((text) => suggest(scope(viewer), text)),
  );
  const rest = [
    (await find('boiler', {}, viewer)).results,
    overview(scope(viewer)).recent,
    await related(scope(viewer), ids[PUBLIC.title]!),
  ];
  return {
    counts: responses
      .flatMap(({ total, unanswered, facets }) => [total, unanswered.length, facets.forums.length])
      .some(Boolean),
    spelling: responses.some(({ didYouMean }) => /zebrawood|gardenings/.test(didYouMean ?? '')),
    suggestions: suggestions.some(({ queries, threads }) => queries.length + threads.length > 0),
    text: JSON.stringify(rest).includes('zebrawood'),
  };
}
const ALL = { counts: true, spelling: true, suggestions: true, text: true };
const NONE = { counts: false, spelling: false, suggestions: false, text: false };

const REMOVALS: Record<string, (store: Store, id: number) => void> = {
  'made private': (store) => save(store, { ...SECRET, isPrivate: true }),
  gone: markThreadGone,
  hidden: (store, id) => store.run('UPDATE threads SET is_hidden = 1 WHERE id = ?', id),
  'marked as spam': (store) =>
    save(store, { ...SECRET, replies: [{ ...(SECRET.replies![0] as object), verdict: 'spam' }] }),
  'by a hidden author': (store) => store.run("INSERT INTO blocked_authors VALUES (1, 'mole', 0)"),
  'taken down': (store, id) => {
    store.run("INSERT INTO blocked_authors VALUES (1, 'mole', 1)");
    savePosts(store, id, readRecord(store, id)!.posts);
  },
};

describe('a word that only one post holds', () => {
  it.each(Object.keys(REMOVALS))(
    'leaks nowhere once the post is %s, even while the index lags',
    async (removal) => {
      const corpus = await corpusOf([PUBLIC, SECRET]);
      const id = corpus.ids[SECRET.title]!;
      expect(await probe(corpus, VISITOR)).toEqual(ALL);
      REMOVALS[removal]!(corpus.store, id);
      threadChanged(corpus.store, id);
      for (const viewer of [VISITOR, MODERATOR]) expect(await probe(corpus, viewer)).toEqual(NONE);
      await corpus.catchUp();
      for (const viewer of [VISITOR, MODERATOR]) expect(await probe(corpus, viewer)).toEqual(NONE);
      expect(await probe(corpus, OPERATOR)).toEqual(removal === 'made private' ? ALL : NONE);
    },
  );
});

describe('a private forum', () => {
  it('is unknown to visitors until its board is opened', async () => {
    const corpus = await corpusOf([
      PUBLIC,
      { ...SECRET, forum: 'staff.example', category: 'Open', isPrivate: true },
    ]);
    const { store, find, scope, catchUp } = corpus;
    expect(overview(scope()).forums.map(({ name }) => name)).toEqual(['help.example']);
    expect((await find('boiler forum:staff')).notices).toEqual(['No forum here is called staff.']);
    expect((await find('boiler', { forum: ['staff.example'] })).facets.forums).toEqual([
      { name: 'help.example', count: 1 },
    ]);

    setOpenBoards(store, ensureForum(store, 'staff.example'), ['Open']);
    await catchUp();
    expect(await probe(corpus, VISITOR)).toEqual(ALL);
    setOpenBoards(store, ensureForum(store, 'staff.example'), []);
    expect(await probe(corpus, VISITOR)).toEqual(NONE);
  });
});

describe('a private site', () => {
  it('refuses a visitor', async () => {
    const { store, find, titles } = await corpusOf([PUBLIC]);
    writeSiteSettings(store, { isPrivate: true });
    await expect(find('')).rejects.toMatchObject({ code: 'unauthenticated' });
    expect(await titles('boiler', {}, { role: 'reader' })).toEqual([PUBLIC.title]);
  });
});
