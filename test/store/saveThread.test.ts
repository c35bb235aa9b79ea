import { describe, expect, it } from 'vitest';
import { madePostId } from '#core/postId';
import type { Post, Thread } from '#core/thread';
import { OPERATOR, VISITOR } from '#core/viewer';
import { ensureForum, listForums, setOpenBoards } from '#store/forums';
import { setAuthorHidden, setThreadHidden } from '#store/hiding';
import { backlog } from '#store/queues';
import { readThread } from '#store/readThread';
import { markThreadGone, saveThread } from '#store/saveThread';
import { writeSiteSettings } from '#store/siteSettings';
import { takeDownAuthor, takeDownPost, takeDownThread } from '#store/takedowns';
import { readVerdict, writeVerdict } from '#store/verdicts';
import { scratchStore, threadOf } from '../support/threads';

const KETTLE = threadOf('Kettle trips the fuse', [
  'ann: It trips whenever I switch it on.',
  'bob: Descale it and dry the base overnight.',
  {
    author: 'cat',
    text: 'Me too.',
    quotes: [{ text: 'dry the base' }],
    html: '<blockquote>dry the base</blockquote>Me too.',
  },
  'ann: That worked, thanks.',
]);

async function setUp(thread: Thread = KETTLE) {
  const store = await scratchStore();
  const forumId = ensureForum(store, thread.forum);
  const save = (changes: Partial<Thread> = {}, source = {}) =>
    saveThread(store, { ...thread, ...changes }, { forumId, ...source });
  const { id } = save();
  const read = (viewer = OPERATOR) => readThread(store, viewer, id);
  const rowOf = (index: number) => read()!.posts[index]!.rowId;
  const dump = () => JSON.stringify([store.all('SELECT * FROM posts'), store.all('SELECT * FROM threads')]);
  return { store, forumId, id, save, read, rowOf, dump };
}

const withMadeIds = (posts: Post[]) => posts.map((post) => ({ ...post, id: madePostId(post) }));

describe('saving a thread', () => {
  it('changes nothing the second time', async () => {
    const { store, save, dump } = await setUp();
    store.run('DELETE FROM label_queue');
    const before = dump();
    expect(save().change).toBe('unchanged');
    expect(dump()).toBe(before);
    expect(backlog(store)).toMatchObject({ labelling: 0, indexing: 0 });
  });

  it('is one record under a new address, and between an import and a crawl', async () => {
    const { id, save, read } = await setUp();
    expect(save({}, { key: '17' }).id).toBe(id);
    expect(save({ url: 'https://forum.example/t/renamed/17' }, { key: '17' }).id).toBe(id);
    expect(read()?.url).toBe('https://forum.example/t/renamed/17');
  });

  it('stops showing a post that has vanished, and keeps its verdict for its return', async () => {
    const { store, save, read, rowOf } = await setUp();
    writeVerdict(store, rowOf(1), { verdict: 'solution', isStale: 0 });
    save({ posts: KETTLE.posts.toSpliced(1, 1) });
    expect(read()?.posts.map(({ id }) => id)).toEqual(['p0', 'p2', 'p3']);
    save();
    expect(read()?.posts[1]).toMatchObject({ id: 'p1', verdict: 'solution' });
  });

  it('never overwrites a verdict or drops a given label, and flags a verdict whose text changed', async () => {
    const { store, save, read, rowOf } = await setUp(
      threadOf('Labelled', ['ann: Why?', { text: 'Because.', label: 'answer', kind: 'attempt' }]),
    );
    writeVerdict(store, rowOf(1), { verdict: 'outdated', isStale: 0 });
    save(threadOf('Labelled', ['ann: Why?', { text: 'Because of this.', verdict: 'spam' }]));
    expect(read()?.posts[1]).toMatchObject({
      text: 'Because of this.',
      label: 'answer',
      kind: 'attempt',
      verdict: 'outdated',
    });
    expect(readVerdict(store, rowOf(1))?.isStale).toBe(1);
  });

  it.each<[string, (posts: Post[]) => Post[]]>([
    [
      'an edit',
      (posts) =>
        posts.with(1, { ...posts[1]!, text: 'Descale it and dry the base overnight. Edit: use vinegar.' }),
    ],
    [
      'a date that is now known',
      (posts) => posts.map((post) => ({ ...post, createdAt: '2024-03-01T10:00:00Z' })),
    ],
    ['a reader that finds no authors', (posts) => posts.map((post) => ({ ...post, author: '' }))],
  ])('knows posts without a forum id again after %s', async (_name, change) => {
    const posts = withMadeIds(KETTLE.posts);
    const { save, read } = await setUp({ ...KETTLE, posts });
    save({ posts: withMadeIds(change(posts)) });
    expect(read()?.posts.map(({ id }) => id)).toEqual(posts.map(({ id }) => id));
  });

  it('does not take a new post by the same author for a deleted one', async () => {
    const posts = withMadeIds(KETTLE.posts);
    const { store, save, read, rowOf } = await setUp({ ...KETTLE, posts });
    writeVerdict(store, rowOf(1), { verdict: 'solution', isStale: 0 });
    save({
      posts: withMadeIds([...posts.toSpliced(1, 1), { id: '', author: 'bob', text: 'Sorry, I was wrong.' }]),
    });
    expect(read()?.posts.map(({ verdict }) => verdict)).toEqual(Array(4).fill(undefined));
  });

  it('keeps posts that share an id', async () => {
    const { read } = await setUp(
      threadOf('Bumps', [
        'ann: Help',
        { id: 'x', text: 'bump' },
        { id: 'x', text: 'bump' },
        { id: 'x~2', text: 'hello' },
      ]),
    );
    expect(read()?.posts.map(({ text }) => text)).toEqual(['Help', 'bump', 'bump', 'hello']);
  });
});

describe('who sees what', () => {
  const MODERATOR = { role: 'moderator' } as const;

  it('follows the thread from private to opened, hidden and gone', async () => {
    const { store, forumId, id, save, read } = await setUp({ ...KETTLE, category: 'Kitchen' });
    const readers = () =>
      [VISITOR, MODERATOR, OPERATOR].filter((viewer) => read(viewer)).map(({ role }) => role);
    save({}, { isPrivate: true });
    expect(readers()).toEqual(['admin']);
    save({ title: 'Imported again' });
    expect(readers()).toEqual(['admin']);
    setOpenBoards(store, forumId, ['Kitchen']);
    expect(readers()).toEqual(['visitor', 'moderator', 'admin']);
    setThreadHidden(store, id, true);
    expect(readers()).toEqual(['moderator', 'admin']);
    markThreadGone(store, id);
    expect(readers()).toEqual([]);
  });

  it('refuses visitors on a private site', async () => {
    const { store, read } = await setUp();
    writeSiteSettings(store, { isPrivate: true });
    expect(() => read(VISITOR)).toThrow('sign in');
    expect(read({ role: 'reader' })?.title).toBe(KETTLE.title);
  });

  it('keeps a hidden asker’s question as an empty first post', async () => {
    const { store, forumId, read } = await setUp();
    setAuthorHidden(store, forumId, 'ann', true);
    expect(read(VISITOR)?.posts.map(({ author }) => author)).toEqual(['', 'bob', 'cat']);
    expect(read(MODERATOR)?.posts.map(({ isHidden }) => isHidden)).toEqual([true, false, false, true]);
  });

  it('drops the sample when the first real forum is added', async () => {
    const store = await scratchStore();
    saveThread(store, KETTLE, { forumId: ensureForum(store, 'Sample forum', { isSample: true }) });
    ensureForum(store, 'forum.example');
    expect(listForums(store).map(({ name }) => name)).toEqual(['forum.example']);
    expect(store.count('SELECT count(*) FROM posts')).toBe(0);
  });
});

describe('takedowns', () => {
  it('delete a post and the quotes of it, whatever a recrawl brings', async () => {
    const { store, id, save, read, rowOf, dump } = await setUp();
    takeDownPost(store, id, rowOf(1));
    expect(dump()).not.toContain('dry the base');
    save({ title: 'Changed' });
    expect(dump()).not.toContain('dry the base');
    save({ posts: KETTLE.posts.toSpliced(1, 1) });
    expect(dump()).not.toContain('dry the base');
    expect(read()?.posts.map(({ text }) => text)).toEqual([
      'It trips whenever I switch it on.',
      'Me too.',
      'That worked, thanks.',
    ]);
  });

  it('hold for a post without a forum id when it is edited', async () => {
    const dated = KETTLE.posts.map((post, index) => ({ ...post, createdAt: `2024-03-01T10:0${index}:00Z` }));
    for (const posts of [dated, KETTLE.posts]) {
      const { store, id, save, rowOf, dump } = await setUp({ ...KETTLE, posts: withMadeIds(posts) });
      takeDownPost(store, id, rowOf(1));
      save({
        posts: withMadeIds(
          posts.with(1, { ...posts[1]!, text: 'Descale it well and dry the base overnight.' }),
        ),
      });
      expect(dump()).not.toContain('Descale');
    }
  });

  it.each<[string, Partial<Post>]>([
    ['its date was made from "3 days ago"', { createdAt: '2024-02-27T00:00:00Z' }],
    ['another reader finds no date', { createdAt: undefined }],
    ['another reader finds no author', { author: '' }],
  ])('hold for a post without a forum id when %s', async (_name, change) => {
    const dated = KETTLE.posts.map((post) => ({ ...post, createdAt: '2024-03-01T10:00:00Z' }));
    const { store, id, save, read, rowOf, dump } = await setUp({ ...KETTLE, posts: withMadeIds(dated) });
    takeDownPost(store, id, rowOf(1));
    const later = { id: '', author: 'bob', createdAt: '2024-04-01T10:00:00Z', text: 'Glad it works.' };
    save({ posts: withMadeIds([...dated.map((post) => ({ ...post, ...change })), later]) });
    expect(dump()).not.toMatch(/Descale|dry the base/);
    expect(read()?.posts.at(-1)?.text).toBe('Glad it works.');
  });

  it('cover a quote that is shortened or from before an edit, and leave other quotes', async () => {
    const quotes = [
      { text: 'Ring me at 12 Larkspur Road [...] any time' },
      { author: 'bob', text: 'My number is 555 0100' },
      { text: 'Error 7: thermal fuse open' },
      { author: 'bob', text: 'Check the plug' },
    ];
    const { store, id, read, rowOf } = await setUp(
      threadOf('Fuse', [
        'ann: Why?',
        'bob: Ring me at 12 Larkspur Road, second floor, at any time.',
        'bob: Check the plug.',
        { author: 'cat', text: 'Noted.', quotes },
      ]),
    );
    takeDownPost(store, id, rowOf(1));
    expect(read()?.posts.at(-1)?.quotes).toEqual(quotes.slice(2));
  });

  it('keep the quotes out after the writer has blanked the post on the forum', async () => {
    const { store, id, save, rowOf, dump } = await setUp();
    takeDownPost(store, id, rowOf(1));
    save({ posts: KETTLE.posts.with(1, { ...KETTLE.posts[1]!, text: '(removed)' }) });
    expect(dump()).not.toContain('dry the base');
  });

  it('keep the title out after the forum has deleted the question', async () => {
    const { store, id, save, read, rowOf } = await setUp();
    takeDownPost(store, id, rowOf(0));
    save({ posts: KETTLE.posts.slice(1) });
    expect(read()?.title).toBe('');
  });

  it('and hidden authors follow an imported thread into the forum that crawls it', async () => {
    const { store, forumId, id, save, read, dump } = await setUp();
    takeDownAuthor(store, forumId, 'bob');
    setAuthorHidden(store, forumId, 'cat', true);
    store.run('DELETE FROM index_queue');
    const crawled = { forumId: ensureForum(store, 'forum.example/community'), key: '17' };
    save({}, crawled);
    expect(store.column('SELECT thread_id FROM index_queue')).toEqual([id]);
    save({ posts: [...KETTLE.posts, { id: 'p4', author: 'bob', text: 'A later secret' }] }, crawled);
    expect(read(VISITOR)?.posts.map(({ author }) => author)).toEqual(['ann', 'ann']);
    expect(dump()).not.toContain('secret');
  });

  it('cover an author’s titles, later posts and quotes in other threads', async () => {
    const { store, forumId, dump } = await setUp();
    const other = threadOf('Other', [
      'dan: Hello',
      { author: 'eve', text: 'See this', quotes: [{ author: 'ann', text: 'my secret' }] },
    ]);
    saveThread(store, other, { forumId });
    takeDownAuthor(store, forumId, 'ann');
    saveThread(store, threadOf('Later', ['dan: Why?', 'ann: A later secret']), { forumId });
    expect(dump()).not.toMatch(/secret|trips whenever|That worked|Kettle trips/);
    expect(dump()).toContain('Descale');
  });

  it('keep a thread out for good', async () => {
    const { store, id, save, read, dump } = await setUp();
    takeDownThread(store, id);
    expect(save({ title: 'Back again' }, { key: '17' })).toEqual({ id, change: 'unchanged' });
    expect(read()).toBeUndefined();
    expect(dump()).not.toMatch(/Descale|Back again/);
  });
});
