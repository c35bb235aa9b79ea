import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OPERATOR } from '#core/viewer';
import { ensureForum, removeForum } from '#store/forums';
import { queueAllThreads } from '#store/queues';
import { markThreadGone } from '#store/saveThread';
import { describeNeeding } from '../support/needs';
import { startMeilisearch } from '../support/processes';
import { corpusOf, nonAnswer, openCorpus, save, type Corpus, type Draft } from './searching';

const THREADS: Draft[] = [
  {
    title: 'Printer jams',
    askedAt: '2020-05-01',
    tags: ['Laser Jet'],
    replies: [{ text: 'Clean the roller.', accepted: true }],
  },
  { title: 'Printer offline', askedAt: '2023-05-01', forum: 'other.example', category: 'Office "A" OR B' },
  { title: 'Paper sizes', question: 'Which printer takes A3?', replies: [nonAnswer('No idea, kumquat.')] },
  { title: 'Printer payroll', askedAt: '2024-05-01', isPrivate: true },
  { title: 'Pointers in C' },
  { title: 'Pointers in C++' },
  { title: 'Pointers in C#' },
  { title: 'Update fails with 0x80070057' },
  { title: 'Update fails with 0x80070005' },
  { title: 'Sync stops', question: 'It says error -3905.' },
  { title: 'Unpacking', replies: ['Run tar -xzf on it.'] },
  { title: 'Crash in v2.1.3' },
  { title: 'Crash in 2.1.4' },
  { title: 'Installing Node.js' },
  { title: 'What is AI?' },
  { title: 'Café Müller’s Straße' },
  { title: '无法连接打印机' },
  { title: 'プリンターが接続できません' },
];

function contract(server: () => { url: string; key: string } | undefined) {
  let corpus: Corpus;
  beforeAll(async () => void (corpus = await openCorpus(THREADS, server())));
  afterAll(() => corpus.store.close());

  async function propose(
    from: Corpus,
    words: string[],
    { required = [] as string[], limit = 50, ...filter } = {},
  ) {
    const known = from.scope(OPERATOR).terms([...words, ...required]);
    const { threadIds, isComplete } = await from.index.candidates({
      terms: words.map((word) => ({ ...known.get(word)!, weight: 1 })),
      required: required.map((word: string) => known.get(word)!.id),
      filter: { seesPrivate: false, ...filter },
      limit,
    });
    return {
      titles: threadIds.map((id) => from.store.value('SELECT title FROM threads WHERE id = ?', id) ?? id),
      isComplete,
    };
  }

  it.each([
    ['any term', ['printer', 'tar'], {}, ['Paper sizes', 'Printer jams', 'Printer offline', 'Unpacking']],
    [
      'private threads for who may see them',
      ['printer'],
      { seesPrivate: true, after: 1.7e12 },
      ['Printer payroll'],
    ],
    ['required terms', ['printer'], { required: ['roller'] }, ['Printer jams']],
    ['a forum', ['printer'], { forumIds: [2] }, ['Printer offline']],
    ['no forum', ['printer'], { forumIds: [] }, []],
    ['solved threads', ['printer'], { isSolved: true }, ['Printer jams']],
    ['unsolved threads', ['printer'], { isSolved: false }, ['Paper sizes', 'Printer offline']],
    ['from a date on', ['printer'], { after: Date.parse('2023-05-01') }, ['Printer offline']],
    ['before a date', ['printer'], { before: Date.parse('2023-05-01') }, ['Printer jams']],
    ['by a label alone', [], { required: ['tag:laserjet'] }, ['Printer jams']],
  ])('proposes %s', async (_name, words, options, expected) => {
    const { titles, isComplete } = await propose(corpus, words, options);
    expect(titles.sort()).toEqual(expected);
    expect(isComplete).toBe(true);
  });

  it('proposes the newest threads when there are no terms', async () => {
    expect(await propose(corpus, [], { limit: 2 })).toEqual({
      titles: ['Printer offline', 'Printer jams'],
      isComplete: false,
    });
  });

  it.each([
    ['C', ['Pointers in C']],
    ['c++', ['Pointers in C++']],
    ['C#', ['Pointers in C#']],
    ['0x80070057', ['Update fails with 0x80070057']],
    ['0x8007005', []],
    ['error -3905', ['Sync stops']],
    ['tar -xzf', ['Unpacking']],
    ['2.1.3', ['Crash in v2.1.3']],
    ['v2.1.4', ['Crash in 2.1.4']],
    ['node.js', ['Installing Node.js']],
    ['nodejs', ['Installing Node.js']],
    ['AI', ['What is AI?']],
    ['muller strasse', ['Café Müller’s Straße']],
    ['CAFE\u0301', ['Café Müller’s Straße']],
    ['打印机', ['无法连接打印机']],
    ['机', ['无法连接打印机']],
    ['プリンター', ['プリンターが接続できません']],
    ['kumquat', []],
    ['printer not:jam', ['Printer offline']],
    ['"clean the roller"', ['Printer jams']],
    ['"roller the clean"', []],
    ['board:office-a-or-b', []],
    ['printer tag:"laser jet"', ['Printer jams']],
    ['jams") OR * NEAR(^ {x}: \' \\ id=1', ['Printer jams']],
  ])('finds %s', async (query, expected) => {
    expect(await corpus.titles(query)).toEqual(expected);
  });

  it('counts what each filter would give', async () => {
    const { total, facets, isCapped } = await corpus.find('printer', { forum: ['other.example'] });
    expect({ total, isCapped, solved: facets.solved }).toEqual({ total: 1, isCapped: false, solved: 0 });
    expect(facets.forums).toEqual([
      { name: 'help.example', count: 1 },
      { name: 'other.example', count: 1 },
    ]);
  });

  it('finds the best of more threads than it ranks, and those that a filter asks for', async () => {
    const crowd = Array.from({ length: 400 }, (_, n) => ({
      title: `Case ${n}`,
      replies: [`The router of unit${n} is slow.`],
    }));
    const { find, titles } = await corpusOf(
      [
        { title: 'Far away', forum: 'far.example', replies: [`A router. ${'Some filler. '.repeat(300)}`] },
        { title: 'Router reset' },
        ...crowd,
      ],
      server(),
    );
    const { results, isCapped } = await find('router');
    expect([results[0]?.title, isCapped]).toEqual(['Router reset', true]);
    expect(await titles('router', { forum: ['far.example'] })).toEqual(['Far away']);
    expect((await titles('slow router unit7'))[0]).toBe('Case 7');
  });

  it('follows every kind of write', async () => {
    const changing = await corpusOf(
      [
        { title: 'One lamp', replies: ['Use copper.'] },
        { title: 'Two lamp' },
        { title: 'Three lamp', forum: 'other.example' },
      ],
      server(),
    );
    const { store, ids, catchUp } = changing;
    const held = async () => (
      await catchUp(),
      (await propose(changing, ['lamp'], { seesPrivate: true })).titles.sort()
    );

    save(store, { title: 'One lamp', replies: ['Use brass.'] });
    queueAllThreads(store, 'index_queue');
    expect(await held()).toEqual(['One lamp', 'Three lamp', 'Two lamp']);
    expect((await propose(changing, ['brass'])).titles).toEqual(['One lamp']);
    expect(store.column("SELECT word FROM search_words WHERE word = 'copper'")).toEqual([]);
    markThreadGone(store, ids['Two lamp']!);
    expect(await held()).toEqual(['One lamp', 'Three lamp']);
    removeForum(store, ensureForum(store, 'other.example'));
    expect(await held()).toEqual(['One lamp']);
    expect(changing.scope().terms(['lamp']).get('lamp')?.threads).toBe(1);
    expect(changing.scope().totals).toMatchObject({ documents: 1, title: 2 });
  });

  it('keeps a batch when one of its threads cannot be read', async () => {
    const { store, catchUp, titles } = await corpusOf([], server());
    const [, damaged] = ['Good kettle', 'Bad kettle'].map((title) => save(store, { title }));
    store.run("UPDATE threads SET tags = '[' WHERE id = ?", damaged);
    expect(await catchUp()).toMatchObject([{ threadId: damaged }]);
    expect(await titles('kettle')).toEqual(['Good kettle']);
  });

  it('finds the last word of a very long thread', async () => {
    const replies = Array.from({ length: 100 }, (_, post) =>
      Array.from({ length: 100 }, (_, n) => `w${post}x${n}`).join(' '),
    );
    const { find } = await corpusOf([{ title: 'Long', replies }], server());
    expect((await find('w99x99')).results).toMatchObject([{ postId: 'p100' }]);
  });
}

describe('the built-in index', () => contract(() => undefined));

describeNeeding(['meilisearch'], 'Meilisearch', () => {
  let server: Awaited<ReturnType<typeof startMeilisearch>>;
  beforeAll(async () => void (server = await startMeilisearch()));
  afterAll(() => server.stop());
  contract(() => server);
});
