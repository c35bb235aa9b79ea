import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { searchResponseSchema } from '#core/api/search';
import { overview, related } from '#search/browse';
import { parseQuery } from '#search/query/parseQuery';
import { suggest } from '#search/suggest';
import { bestPassage, highlights } from '#search/text/passage';
import { ensureForum, setForumWeight } from '#store/forums';
import { corpusOf, nonAnswer, openCorpus, type Corpus } from './searching';

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const marked = (text: string, ranges: [number, number][]) =>
  ranges.map(([start, end]) => text.slice(start, end));

let corpus: Corpus;
beforeAll(async () => {
  corpus = await openCorpus([
    {
      title: 'Wi-Fi drops after suspend',
      question: 'My laptop loses its wireless connection.',
      askedAt: '2019-03-10T00:00:00Z',
      category: 'Net Working',
      tags: ['laptop'],
      replies: [
        nonAnswer('Same here, my wifi drops after suspend on this laptop too.'),
        nonAnswer('The log says iwlwifi firmware timeout.', { author: 'asker' }),
        { text: 'Reload the module with modprobe.', author: 'Ada L' },
        { text: 'Turn off power saving.', accepted: true },
      ],
    },
    { title: 'Wireless printer is invisible', askedAt: daysAgo(3), forum: 'www.printers.example' },
    { title: 'Wireless mouse lags', askedAt: daysAgo(100), forum: 'mice.example' },
    {
      title: 'Guide to wireless antennas',
      question: 'Point them upwards.',
      replies: [nonAnswer('Nice guide!')],
    },
    {
      title: 'Server will not start',
      question: "Error: Cannot find module 'express'\n at Function._resolveFilename (loader.js:885:15)",
      replies: ['Install the dependencies first.'],
    },
    { title: 'Moving my home folder', question: 'From /home/maria/projects/shop on 2024-03-05 at 10:15:42.' },
    { title: 'Keyboard configuration is lost', replies: ['The configuration lives in a container.'] },
  ]);
});
afterAll(() => corpus.store.close());

describe('results', () => {
  it('show the accepted answer, never the me-too that matches better', async () => {
    const [result] = (await corpus.find('wifi drops after suspend')).results;
    expect(result).toMatchObject({
      postId: 'p4',
      position: 4,
      badge: 'accepted',
      answerCount: 2,
      replyCount: 4,
    });
    expect(result!.answerUrl).toMatch(/#p4$/);
    expect(marked(result!.title, result!.titleHighlights)).toEqual(['Wi-Fi drops', 'suspend']);
  });

  it('show another answer when it alone holds what was asked for', async () => {
    expect((await corpus.find('modprobe')).results).toMatchObject([{ postId: 'p3' }]);
    expect((await corpus.find('suspend author:"ada l"')).results).toMatchObject([{ postId: 'p3' }]);
  });

  it('are found by the asker’s follow-up', async () => {
    expect((await corpus.find('iwlwifi timeout')).results).toMatchObject([{ postId: 'p4' }]);
  });

  it('keep threads without an answer in a group of their own', async () => {
    const { results, unanswered, total, pageCount } = await corpus.find('wireless antennas');
    expect(unanswered).toMatchObject([
      { title: 'Guide to wireless antennas', snippet: 'Point them upwards.' },
    ]);
    expect([results.length, total, pageCount]).toEqual([3, 3, 1]);
  });

  it('page without gaps or repeats', async () => {
    const pages = await Promise.all([1, 2, 3].map((page) => corpus.titles('wireless', { page, limit: 2 })));
    expect(pages.flat()).toEqual(await corpus.titles('wireless'));
    expect(pages.map((page) => page.length)).toEqual([2, 1, 0]);
  });

  it('count, filter and sort by date', async () => {
    expect((await corpus.find('wireless')).facets).toMatchObject({
      within: { week: 1, month: 1, year: 2 },
      solved: 1,
    });
    expect(await corpus.titles('wireless', { within: 'week' })).toEqual(['Wireless printer is invisible']);
    expect(await corpus.titles('', { forum: ['mice.example'] })).toEqual(['Wireless mouse lags']);
    expect(await corpus.titles('wireless', { solved: true })).toEqual(['Wi-Fi drops after suspend']);
    expect(await corpus.titles('wireless laptop', { sort: 'newest' })).toEqual([
      'Wireless printer is invisible',
      'Wireless mouse lags',
      'Wi-Fi drops after suspend',
    ]);
  });

  it('say when they are weak', async () => {
    expect((await corpus.find('wireless mouse')).isWeak).toBe(false);
    expect((await corpus.find('wireless volcano insurance')).isWeak).toBe(true);
  });

  it('fold the same question asked twice, unless the query tells the two apart', async () => {
    const question =
      'Since yesterday the backup of my photo library stops halfway, and the external disk makes a clicking noise: code';
    const { find, titles } = await corpusOf([
      { title: 'Backup stops', question: `${question} E41` },
      { title: 'Backup stops', question: `${question} E42`, forum: 'other.example' },
      { title: 'Backup is slow' },
      { title: 'Screen flickers' },
    ]);
    const { results, total, facets } = await find('backup stops');
    expect([total, results[0]!.duplicates.length]).toEqual([2, 1]);
    expect(facets.forums).toContainEqual({ name: 'other.example', count: 1 });
    expect(await titles('backup stops', { forum: ['other.example'] })).toEqual(['Backup stops']);
    expect((await find('backup E41')).results[0]).toMatchObject({ forum: 'help.example', duplicates: [] });
  });

  it('sink outdated answers, and follow a forum’s weight', async () => {
    const { store, find, titles } = await corpusOf([
      { title: 'Codec missing', replies: [{ text: 'Get the codec pack.', verdict: 'outdated' }] },
      {
        title: 'Codec missing again',
        replies: [{ text: 'Get the codec pack.', verdict: 'outdated' }, 'Update.'],
      },
      { title: 'Codec missing for films', forum: 'other.example' },
    ]);
    const { results } = await find('codec missing');
    expect(results.at(-1)).toMatchObject({ title: 'Codec missing', isOutdated: true });
    expect(results.find(({ title }) => title.endsWith('again'))).toMatchObject({
      postId: 'p2',
      isOutdated: false,
    });
    setForumWeight(store, ensureForum(store, 'other.example'), 0.1);
    expect((await titles('codec missing')).at(-1)).toBe('Codec missing for films');
  });
});

describe('a query', () => {
  it.each([
    ['wireless forum:mice', ['Wireless mouse lags']],
    ['wireless site:https://printers.example/forum/', ['Wireless printer is invisible']],
    ['wireless board:"net working"', ['Wi-Fi drops after suspend']],
    ['tag:LAPTOP', ['Wi-Fi drops after suspend']],
    ['wireless is:solved', ['Wi-Fi drops after suspend']],
    ['wireless before:2019-03-11 after:2019', ['Wi-Fi drops after suspend']],
    ['wireless before:2019-03-10', []],
    ['wireless not:"power saving" not:printers', ['Wireless mouse lags']],
    ['“wireless mouse”', ['Wireless mouse lags']],
    ['wireless tag:nothing', []],
  ])('reads %s', async (query, expected) => {
    expect(await corpus.titles(query)).toEqual(expected);
  });

  it('is told what could not be used', async () => {
    expect((await corpus.find('mouse before:2024-02-31')).notices).toEqual([
      expect.stringContaining('was left out'),
    ]);
    expect((await corpus.find('mouse forum:nowhere')).notices).toEqual(['No forum here is called nowhere.']);
  });

  it('may be a log with other times, paths and quotes than the thread’s', async () => {
    const log = `2024-03-05 10:15:42 Error: Cannot find module “left-pad”\n author:maria not:express
      at Function._resolveFilename (/home/maria/projects/shop/loader.js:902:15)`;
    for (const text of [log, log.split('\n')[0]!])
      expect((await corpus.titles(text))[0]).toBe('Server will not start');
    expect(parseQuery(`is:solved ${log} forum:mice`)).toMatchObject({
      isSolved: true,
      forums: ['mice'],
      labels: [],
      exclusions: [],
      phrases: [],
    });
  });

  it.each(['', '  ', '?!* -- ++ ""', '🙂', 'not:mouse'])('of %j is empty', async (query) => {
    expect(await corpus.find(query)).toMatchObject({ isEmpty: true, results: [], total: 0 });
  });

  it.each([
    ['wirless mosue', 'wireless mouse'],
    ['keyboard confugiraton', undefined],
    ['keyboard confiquraton is:unsolved', 'keyboard configuration is:unsolved'],
    ['wireless house', undefined],
    ['"wirless"', undefined],
    ['0x8007005', undefined],
  ])('of %s may mean %s', async (query, didYouMean) => {
    const response = await corpus.find(query);
    expect(response.didYouMean).toBe(didYouMean);
    if (didYouMean) expect(response.results[0]).toEqual((await corpus.find(didYouMean)).results[0]);
  });

  const pieces = [
    '"',
    '“',
    ' ',
    '\n',
    '-',
    ':',
    'not:',
    'tag:',
    'before:',
    'forum:',
    'is:solved',
    'wireless',
    'mouse',
    '*',
    '(',
    'OR',
    '打印',
    '\0',
    '\ud83d',
  ];
  const texts = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 5 })))
    .map((parts) => parts.join(''));

  it('of any text gets a valid response', async () => {
    await fc.assert(
      fc.asyncProperty(texts, async (text) => {
        searchResponseSchema.parse(await corpus.find(text));
        await suggest(corpus.scope(), text);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it('has the same words whether or not a letter beyond ASCII follows', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'aCv19 .-_+#/’—©') }), (text) => {
        expect([...parseQuery(`x ${text} é`).emphasis.keys()]).toEqual([
          ...parseQuery(`x ${text} e`).emphasis.keys(),
        ]);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it('of any text is highlighted in order and within the text', () => {
    fc.assert(
      fc.property(texts, texts, (query, text) => {
        const cuts = [0, ...highlights(text, parseQuery(query + text).emphasis).flat(), text.length];
        expect(cuts).toEqual(cuts.toSorted((a, b) => a - b));
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('a passage', () => {
  const filler = 'That reminds me of a long story about the old days. '.repeat(8);

  it('is where the query is', () => {
    const passage = bestPassage(
      `${filler}The thermostat sticks when cold. ${filler}`,
      new Map([['thermostat', 1]]),
    );
    expect(passage).toMatch(/^… The thermostat sticks when cold\..* …$/);
  });

  it('is the remedy, where the query is nowhere', () => {
    expect(
      bestPassage(`${filler}You need to replace the valve. Then check the seal. ${filler}`, new Map()),
    ).toContain('replace the valve');
  });

  it('skips a greeting, and stays short without spaces', () => {
    expect(bestPassage(`Hi Sam,\n${filler}`, new Map())).toMatch(/^That reminds/);
    expect(bestPassage('x'.repeat(5000), new Map()).length).toBeLessThan(330);
  });
});

describe('browsing', () => {
  it('completes the last word with one that goes with the others', async () => {
    expect((await suggest(corpus.scope(), 'con')).queries.sort()).toEqual([
      'configuration',
      'connection',
      'container',
    ]);
    const { queries, threads } = await suggest(corpus.scope(), 'Laptop con');
    expect(queries).toEqual(['Laptop connection']);
    expect(threads).toMatchObject([{ title: 'Wi-Fi drops after suspend' }]);
  });

  it('lists the forums and the newest answers', () => {
    const { forums, recent } = overview(corpus.scope());
    expect(forums[0]).toEqual({ name: 'help.example', isSample: false, threads: 5, answers: 5 });
    expect(recent[0]?.title).toBe('Wireless printer is invisible');
  });

  it('relates other answered threads', async () => {
    const threads = await related(corpus.scope(), corpus.ids['Wireless mouse lags']!);
    expect(threads.map(({ title }) => title).sort()).toEqual([
      'Wi-Fi drops after suspend',
      'Wireless printer is invisible',
    ]);
  });
});
