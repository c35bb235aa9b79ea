import { describe, expect, it } from 'vitest';
import { detectEngine, engineNamed, readThread } from '#crawler/read/index';
import { fixture, pageAt, ROOT } from './pages';

/** Every fixture shows the same thread and board. `same` lists other addresses of the thread. */
const CASES = [
  {
    name: 'phpbb',
    thread: 'viewtopic.php?t=12',
    next: '&start=2',
    board: 'viewforum.php?f=3',
    more: '&start=25',
    link: 'viewtopic.php?p=102#p102',
    same: ['viewtopic.php?f=9&t=12&sid=zz&start=30', 'viewtopic.php?t=12&p=102#p102'],
    post: 'viewtopic.php?p=102',
  },
  {
    name: 'mybb',
    thread: 'showthread.php?tid=12',
    next: '&page=2',
    board: 'forumdisplay.php?fid=3',
    more: '&page=2',
    link: 'showthread.php?tid=12&pid=102#pid102',
    same: ['thread-12-page-3.html', 'thread-12-post-102.html', 'showthread.php?tid=12&action=lastpost'],
    post: 'showthread.php?pid=102',
  },
  {
    name: 'bbpress',
    key: 'kettle',
    thread: 'forums/topic/kettle/',
    next: 'page/2/',
    board: 'forums/forum/kitchen/',
    more: 'page/2/',
    link: '?p=102',
    same: ['forums/topic/kettle/page/3/#post-102', 'forums/topic/kettle'],
    post: 'forums/reply/102/',
  },
  {
    name: 'xenforo',
    thread: 'threads/kettle.12/',
    next: 'page-2',
    board: 'forums/kitchen.3/',
    more: 'page-2',
    link: 'posts/102/',
    same: ['threads/renamed-2.0.12/page-3', 'threads/12/', 'threads/kettle.12/post-102'],
    post: 'posts/102/',
    solved: true,
    tags: ['kettle'],
  },
  {
    name: 'xenforo1',
    engine: 'xenforo',
    thread: 'index.php?threads/kettle.12/',
    next: 'page-2',
    board: 'index.php?forums/kitchen.3/',
    more: 'page-2',
    link: 'index.php?posts/102/',
    same: ['index.php?threads/renamed.12/page-3'],
    post: 'index.php?posts/102/',
  },
  {
    name: 'vbulletin3',
    engine: 'vbulletin',
    thread: 'showthread.php?t=12',
    next: '&page=2',
    board: 'forumdisplay.php?f=3',
    more: '&page=2',
    link: 'showthread.php?p=102#post102',
    same: ['showthread.php?s=00ff&t=12&page=3'],
    post: 'showpost.php?p=102',
  },
  {
    name: 'vbulletin4',
    engine: 'vbulletin',
    thread: 'showthread.php?12-Kettle',
    next: '/page2',
    board: 'forumdisplay.php?3-Kitchen',
    more: '/page2',
    link: 'showthread.php?p=102#post102',
    same: ['threads/12-Renamed/page3', 'showthread.php/12-Kettle?p=102'],
    post: 'showthread.php?p=102',
  },
  {
    name: 'vbulletin5',
    thread: 'forum/kitchen/12-kettle',
    next: '/page2',
    board: 'forum/kitchen',
    more: '/page2',
    link: 'forum/kitchen/12-kettle?p=102#post102',
    same: ['forum/garage/12-renamed/page3'],
    post: 'node/102',
  },
  {
    name: 'invision',
    thread: 'topic/12-kettle/',
    next: 'page/2/',
    board: 'forum/3-kitchen/',
    more: 'page/2/',
    link: 'topic/12-kettle/?do=findComment&comment=102',
    same: ['index.php?/topic/12-renamed/page/3/', 'topic/12-kettle/?do=getNewComment'],
    solved: true,
    tags: ['kettle'],
  },
  {
    name: 'vanilla',
    opening: 'Discussion_12',
    thread: 'discussion/12/kettle',
    next: '/p2',
    board: 'categories/kitchen',
    more: '/p2',
    link: 'discussion/comment/102/#Comment_102',
    same: ['discussion/12/renamed/p3'],
    post: 'discussion/comment/102/',
    solved: true,
    tags: ['kettle'],
  },
  {
    name: 'smf',
    thread: 'index.php?topic=12.0',
    next: 'index.php?topic=12.15',
    board: 'index.php?board=3.0',
    more: 'index.php?board=3.20',
    link: 'index.php?topic=12.msg102#msg102',
    same: ['index.php?PHPSESSID=zz&topic=12.30', 'index.php/topic,12.msg102.html'],
    post: 'index.php?msg=102',
  },
  {
    name: 'khoros',
    thread: 't5/Kitchen/Kettle/td-p/12',
    next: '/page/2',
    board: 't5/Kitchen/bd-p/kitchen',
    more: '/page/2',
    link: 't5/Kitchen/Kettle/m-p/102',
    same: ['t5/Garage/Renamed/td-p/12/page/3'],
    post: 't5/Kitchen/Kettle/m-p/102',
    solved: true,
  },
];

const QUESTION = 'It trips as soon as I switch it on.';
const following = (first: string, more: string) =>
  ROOT + (more.startsWith('index.php') ? more : first + more);

describe.each(CASES)('$name', (known) => {
  const engine = engineNamed(known.engine ?? known.name)!;
  const key = known.key ?? '12';
  const threadPage = pageAt(known.thread, fixture(`${known.name}.thread`));
  const board = fixture(`${known.name}.board`);

  it('is detected, with its root, from a thread and from a board', () => {
    for (const page of [threadPage, pageAt(known.board, board)]) {
      expect(detectEngine(page)).toBe(engine);
      expect(engine.site(page).root).toBe(ROOT);
    }
  });

  it('reads a thread', () => {
    const thread = readThread(threadPage, engine, ROOT)!;
    expect(thread).toMatchObject({
      readBy: engine.name,
      place: { key, url: ROOT + known.thread },
      title: 'Kettle trips the fuse',
      category: 'Kitchen',
      tags: known.tags,
      isFirst: true,
      next: [following(known.thread, known.next)],
      posts: [
        { id: known.opening ?? '101', author: 'Ann', createdAt: '2024-03-05T14:30:00Z', text: QUESTION },
        {
          id: '102',
          author: 'Bob',
          createdAt: '2024-03-05T16:45:00Z',
          text: 'Replace the heating element.',
          url: ROOT + known.link,
          quotes: [{ author: 'Ann', text: QUESTION }],
        },
      ],
    });
    expect(thread.posts.map((post) => post.accepted)).toEqual([undefined, known.solved]);
    expect(thread.posts[1]!.html).not.toContain('Sundays');
  });

  it('knows the thread by any of its addresses, and that they are not its start', () => {
    for (const path of known.same)
      expect(engine.classify(ROOT + path, ROOT), path).toMatchObject({ kind: 'thread', key });
    expect(engine.readThread(pageAt(known.same[0]!, threadPage.source), ROOT)).toMatchObject({
      isFirst: false,
      next: [],
    });
    if (known.post) expect(engine.classify(ROOT + known.post, ROOT)).toEqual({ kind: 'post' });
    expect(engine.classify(ROOT, ROOT)).toEqual({ kind: 'front' });
    for (const other of [
      `${ROOT}members/ann.7/`,
      `https://elsewhere.test/help/${known.thread}`,
      'mailto:ann@mend.test',
    ])
      expect(engine.classify(other, ROOT)).toEqual({ kind: 'other' });
  });

  it('reads a board, and sees a new reply but not a new view', () => {
    const listingOf = (html: string) => engine.readListing(pageAt(known.board, html), ROOT)!;
    const listing = listingOf(board);
    expect(listing).toMatchObject({
      name: 'Kitchen',
      threads: [
        { key, url: ROOT + known.thread, title: 'Kettle trips the fuse', activeAt: '2024-03-05T16:45:00Z' },
      ],
      boards: [{ name: 'Ovens' }],
      next: following(known.board, known.more),
    });
    const { fingerprint } = listing.threads[0]!;
    expect(listingOf(board.replaceAll('977', '978')).threads[0]!.fingerprint).toBe(fingerprint);
    expect(listingOf(board.replaceAll('41', '42')).threads[0]!.fingerprint).not.toBe(fingerprint);
    expect(readThread(pageAt(known.board, board), engine, ROOT)).toBeUndefined();
  });

  it('gives its posts the same ids as the generic reader does', () => {
    expect(readThread(threadPage)?.posts.map(({ id, author }) => [id, author])).toEqual([
      [known.opening ?? '101', 'Ann'],
      ['102', 'Bob'],
    ]);
  });
});

describe('a custom theme', () => {
  const phpbb = engineNamed('phpbb')!;

  it('has its posts read by the generic reader, and its pages still followed', () => {
    const themed = fixture('phpbb.thread')
      .replaceAll('"post bg1"', '"card"')
      .replaceAll('"content"', '"card-text"');
    expect(readThread(pageAt('viewtopic.php?t=12', themed), phpbb, ROOT)).toMatchObject({
      readBy: 'generic',
      place: { key: '12' },
      next: [`${ROOT}viewtopic.php?t=12&start=2`],
      posts: [{ id: '101' }, { id: '102', text: 'Replace the heating element.' }],
    });
  });

  it('has its threads found by their addresses', () => {
    const themed = fixture('phpbb.board').replace(/ class="[^"]*"/g, '');
    expect(phpbb.readListing(pageAt('viewforum.php?f=3', themed), ROOT)?.threads).toMatchObject([
      { key: '12' },
    ]);
  });

  it('may rewrite addresses, which are then followed as they stand', () => {
    const board = fixture('phpbb.board').replace(/\.\/viewtopic[^"]*/, 'kettle-t12.html');
    expect(phpbb.readListing(pageAt('viewforum.php?f=3', board), ROOT)?.threads).toMatchObject([
      { url: `${ROOT}kettle-t12.html` },
    ]);
    const thread = fixture('phpbb.thread')
      .replace(/<a href="[^"]*start=2">/, '<a rel="next" href="kettle-t12-2.html">')
      .replace(/\.\/viewtopic[^"]*/g, '#');
    expect(readThread(pageAt('kettle-t12.html', thread), phpbb, ROOT)).toMatchObject({
      readBy: 'phpbb',
      next: [`${ROOT}kettle-t12-2.html`],
    });
  });
});

it('names the thread of a permalink, to be read from its start', () => {
  const thread = readThread(
    pageAt('viewtopic.php?p=102', fixture('phpbb.thread')),
    engineNamed('phpbb'),
    ROOT,
  );
  expect(thread).toMatchObject({ place: { request: `${ROOT}viewtopic.php?t=12` }, isFirst: false });
});
