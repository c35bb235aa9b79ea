import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { boardPage, threadPage } from '../../bench/forum/markup';
import { fileOf, folderOf, imported, newImporter, zipOf } from './importing';

const lines = (records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');

describe('an mbox', () => {
  const message = (headers: string[], body: string) =>
    `From someone@example.org Mon Mar  4 09:00:00 2024\n${headers.join('\n')}\n\n${body}\n\n`;
  const QUESTION = message(
    [
      'From: ann at example.org (Ann Lee)',
      'Date: Mon, 4 Mar 2024 10:00:00 +0100',
      'Subject: [raid-users] Array will not\n assemble',
      'Message-ID: <1@example.org>',
    ],
    'It says the device is busy.\nFrom what I can tell nothing uses it.\n>From the log: nothing.\n\n-- \nAnn, sent from a train',
  );
  const ANSWER = message(
    [
      'From: =?ISO-8859-1?Q?J=F6rg?= <joerg@example.org>',
      'Date: Mon, 4 Mar 2024 11:00:00 +0000',
      'Subject: Re: [raid-users] Array will not assemble',
      'Message-ID: <2@example.org>',
      'In-Reply-To: <1@example.org>',
      'Content-Type: text/plain; charset=ISO-8859-1',
      'Content-Transfer-Encoding: quoted-printable',
    ],
    'On Mon, Mar 4, 2024 at 10:00 AM Ann Lee <ann@example.org>\nwrote:\n> It says the device is busy.\n\nStop it first. Gr=FC=DFe',
  );
  const THANKS = message(
    [
      'From: ann@example.org',
      'Date: Tue, 2 Apr 2024 08:00:00 +0000',
      'Subject: RE: [raid-users] Array will not assemble',
      'Message-ID: <3@example.org>',
      'In-Reply-To: <2@example.org>',
      'References: <1@example.org> <2@example.org>',
    ],
    'That did it.\n\n-----Original Message-----\nFrom: Joerg\nSent: Monday\n\nStop it first.',
  );
  const THREAD = {
    url: 'https://mail.invalid/1%40example.org',
    forum: 'raid-users',
    title: 'Array will not assemble',
    posts: [
      {
        id: '1@example.org',
        author: 'Ann Lee',
        createdAt: '2024-03-04T09:00:00Z',
        text: 'It says the device is busy.\nFrom what I can tell nothing uses it.\nFrom the log: nothing.',
      },
      {
        id: '2@example.org',
        author: 'Jörg',
        createdAt: '2024-03-04T11:00:00Z',
        text: 'Stop it first. Grüße',
        quotes: [{ author: 'Ann Lee', text: 'It says the device is busy.' }],
        replyTo: '1@example.org',
      },
      {
        id: '3@example.org',
        author: 'ann',
        createdAt: '2024-04-02T08:00:00Z',
        text: 'That did it.',
        quotes: [{ text: 'Stop it first.' }],
        replyTo: '2@example.org',
      },
    ],
  };

  it.each<[string, string | Buffer]>([
    ['in order', QUESTION + ANSWER + THANKS],
    ['out of order, with a message twice', THANKS + ANSWER + QUESTION + ANSWER],
    [
      'with a byte-order mark and CRLF, gzipped',
      gzipSync(`\ufeff${QUESTION + ANSWER + THANKS}`.replaceAll('\n', '\r\n')),
    ],
  ])('is threaded, with quotes and signatures apart, %s', async (_name, content) => {
    expect(await imported(fileOf('2024-March.txt', content))).toEqual([THREAD]);
  });

  it.each([
    ['oldest first', [QUESTION + ANSWER, THANKS]],
    ['newest first', [THANKS, QUESTION + ANSWER]],
  ])('joins a thread across monthly archives imported one by one, %s', async (_name, months) => {
    const { load, threads } = await newImporter();
    for (const month of [...months, ...months]) await load(fileOf('month.mbox', month));
    expect(threads()).toEqual([THREAD]);
  });

  it('does not take a reply for the question, and links to a web archive when given one', async () => {
    const [thread] = await imported(fileOf('april.mbox', THANKS), { url: 'https://lists.example.org/raid' });
    expect(thread.posts).toMatchObject([
      { text: '' },
      { text: 'That did it.', url: 'https://lists.example.org/raid/3%40example.org' },
    ]);
  });

  it('reads what forum-dl writes, where every post replies to the thread', async () => {
    const post = (id: number, author: string, html: string) =>
      message(
        [
          `Message-ID: <4.17.${id}>`,
          `Content-Location: https://forum.example/viewtopic.php?p=${id}`,
          `Date: Mon, 4 Mar 2024 0${id}:00:00 -0000`,
          `From: ${author}`,
          'In-Reply-To: <4.17>',
          'Subject: Tap drips',
          'Content-Type: text/html',
        ],
        html,
      );
    const file = fileOf(
      'forum.mbox',
      `From MAILER-DAEMON Mon Mar  4 09:00:00 2024\n\n\n${post(1, 'ann', '<p>It drips.</p>')}${post(2, 'bob', '<blockquote>It drips.</blockquote><p>New washer.</p><script>x</script>')}`,
    );
    expect(await imported(file)).toMatchObject([
      {
        forum: 'forum.example',
        title: 'Tap drips',
        posts: [
          { author: 'ann', text: 'It drips.' },
          { author: 'bob', text: 'New washer.', quotes: [{ text: 'It drips.' }] },
        ],
      },
    ]);
  });

  it('survives messages that reply to each other', async () => {
    const reply = (id: string, to: string) =>
      message(['From: ann@example.org', 'Subject: Loop', `Message-ID: <${id}>`, `In-Reply-To: <${to}>`], id);
    expect(await imported(fileOf('loop.mbox', reply('a', 'b') + reply('b', 'a')))).toMatchObject([
      { posts: [{ id: 'a' }, { id: 'b' }] },
    ]);
  });
});

describe('forum-dl’s JSON Lines', () => {
  const entry = (type: string, path: string[], item: object) => ({
    generator: 'forum-dl',
    version: '0.3.0',
    extractor: 'phpbb',
    type,
    item: { path, data: {}, ...item },
  });

  it('gives threads with their board, and cleaned posts', async () => {
    const post = (id: string, author: string, content: string) =>
      entry('post', ['4', '17'], {
        url: `https://forum.example/viewtopic.php?p=${id}`,
        subpath: [id],
        author,
        creation_time: '2024-03-04T09:00:00',
        content,
      });
    const file = fileOf(
      'forum.jsonl',
      lines([
        entry('board', ['4'], { url: 'https://forum.example/viewforum.php?f=4', title: 'Plumbing' }),
        entry('thread', ['4', '17'], { url: 'https://forum.example/viewtopic.php?t=17', title: 'Tap drips' }),
        post('1', 'ann', 'It drips.\nAll night.'),
        entry('file', ['4', '17'], { url: 'data:image/png;base64,AAAA' }),
        post('2', 'bob', '<p onclick="x()">New <b>washer</b>.</p>'),
      ]),
    );
    expect(await imported(file)).toMatchObject([
      {
        ...{
          url: 'https://forum.example/viewtopic.php?t=17',
          forum: 'forum.example',
          title: 'Tap drips',
          category: 'Plumbing',
        },
        posts: [
          { id: '1', text: 'It drips.\nAll night.', createdAt: '2024-03-04T09:00:00Z' },
          { id: '2', text: 'New washer.', html: '<p>New <strong>washer</strong>.</p>' },
        ],
      },
    ]);
  });
});

describe('a Stack Exchange dump', () => {
  const table = (name: string, rows: string[]) =>
    `\ufeff<?xml version="1.0" encoding="utf-8"?>\r\n<${name}>\r\n${rows.map((row) => `  <row ${row} />\r\n`).join('')}</${name}>`;
  const DUMP = {
    'Posts.xml': table('posts', [
      'Id="1" PostTypeId="1" AcceptedAnswerId="9" CreationDate="2024-03-04T09:00:00.120" Score="3" Title="Is 1 &lt; 2?" Tags="&lt;maths&gt;&lt;c++&gt;" OwnerUserId="5" Body="&lt;p&gt;Is it?&lt;/p&gt;&#xA;"',
      'Id="2" PostTypeId="4" Body="A tag wiki"',
      'Id="3" PostTypeId="2" ParentId="1" CreationDate="2024-03-04T10:00:00.000" Score="-2" OwnerDisplayName="gone" Body="&lt;p&gt;No.&lt;/p&gt;"',
      'Id="9" PostTypeId="2" ParentId="1" CreationDate="2024-03-06T10:00:00.000" Score="7" OwnerUserId="6" Body="&lt;p&gt;Yes.&lt;/p&gt;"',
    ]),
    'Comments.xml': table('comments', [
      'Id="1" PostId="3" CreationDate="2024-03-05T10:00:00.000" UserId="5" Text="Are you sure?"',
    ]),
    'Users.xml': table('users', ['Id="5" DisplayName="Ann"']),
    'Votes.xml': table('votes', ['Id="1" PostId="9"']),
  };
  const THREAD = {
    ...{
      url: 'https://maths.example.com/questions/1',
      forum: 'maths.example.com',
      title: 'Is 1 < 2?',
      tags: ['maths', 'c++'],
    },
    posts: [
      { id: '1', author: 'Ann', text: 'Is it?', createdAt: '2024-03-04T09:00:00.120Z' },
      { id: '3', author: 'gone', text: 'No.' },
      { id: 'comment-1', author: 'Ann', replyTo: '3' },
      { id: '9', author: 'user6', accepted: true, label: 'answer', url: 'https://maths.example.com/a/9' },
    ],
  };

  it('is read from a folder or a zip with the site’s name, or with its address', async () => {
    const named = Object.fromEntries(
      Object.entries(DUMP).map(([name, content]) => [`maths.example.com/${name}`, content]),
    );
    expect(await imported(folderOf(named))).toMatchObject([THREAD]);
    expect(await imported(fileOf('maths.example.com.zip', await zipOf(DUMP)))).toMatchObject([THREAD]);
    expect(await imported(folderOf(DUMP), { url: 'https://maths.example.com/' })).toMatchObject([THREAD]);
  });

  it.each<[string, string | Buffer, RegExp]>([
    ['Posts.xml', DUMP['Posts.xml'], /does not say which site it is from/],
    ['maths.example.com/Posts.xml', DUMP['Posts.xml'].slice(0, -60), /ends before its closing <\/posts>/],
    ['dump.7z', Buffer.from('7z\xbc\xaf\x27\x1c', 'latin1'), /unpack it and import the folder/],
    ['notes.csv', 'url,title', /line 1 starts no format/],
  ])('says what is wrong with %s', async (name, content, sentence) => {
    await expect(imported(fileOf(name, content))).rejects.toThrow(sentence);
  });
});

describe('captured pages', () => {
  const ROOT = 'https://forum.example/help/';
  const MADE = {
    title: 'Café grinder jams',
    posts: Array.from({ length: 23 }, (_, index) => ({
      id: 7000 + index,
      author: `user${index % 4}`,
      createdAt: `2024-03-04T09:${10 + index}:00Z`,
      text: `Crème number ${index}`,
    })),
  };
  const PAGES = [20, 0, 10].map((start) => ({
    path: `viewtopic.php?t=7${start ? `&start=${start}` : ''}`,
    html: threadPage(7, 1, start, MADE),
  }));
  const BOARD = boardPage(1, 0, 1, [[7, MADE]]);
  const THREAD = {
    url: `${ROOT}viewtopic.php?t=7`,
    forum: 'forum.example/help',
    title: MADE.title,
    posts: MADE.posts.map((post) => ({ ...post, id: String(post.id) })),
  };
  let warc: Buffer;

  /** Gzipped by itself, as wget and Browsertrix write each record. */
  function record(type: string, url: string, head: string, body: Buffer) {
    const block = Buffer.concat([Buffer.from(`${head}\r\n\r\n`), body]);
    const header = `WARC/1.0\r\nWARC-Type: ${type}\r\nWARC-Target-URI: <${url}>\r\nWARC-Date: 2024-04-01T00:00:00Z\r\nContent-Type: application/http; msgtype=${type}\r\nContent-Length: ${block.length}\r\n\r\n`;
    return gzipSync(Buffer.concat([Buffer.from(header), block, Buffer.from('\r\n\r\n')]));
  }
  beforeAll(() => {
    const ok = 'HTTP/1.1 200 OK\r\nContent-Type: text/html';
    const chunked = (bytes: Buffer) =>
      Buffer.concat([Buffer.from(`${bytes.length.toString(16)}\r\n`), bytes, Buffer.from('\r\n0\r\n\r\n')]);
    const [last, first, second] = PAGES;
    warc = Buffer.concat([
      record('request', ROOT, 'GET /help/ HTTP/1.1', Buffer.alloc(0)),
      record('response', `${ROOT}viewforum.php?f=1`, ok, Buffer.from(BOARD)),
      record('response', ROOT + last!.path, `${ok}; charset=ISO-8859-1`, Buffer.from(last!.html, 'latin1')),
      record('response', `${ROOT}deep`, ok, Buffer.from('<div>'.repeat(100_000))),
      record(
        'response',
        `${ROOT + first!.path}&sid=abc`,
        `${ok}\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked`,
        chunked(gzipSync(first!.html)),
      ),
      record(
        'response',
        `${ROOT}viewtopic.php?t=8`,
        'HTTP/1.1 404 Not Found\r\nContent-Type: text/html',
        Buffer.from(first!.html),
      ),
      record('response', ROOT + second!.path, ok, Buffer.from(second!.html)),
    ]);
  });

  it('in a WARC or a WACZ become whole threads', async () => {
    expect(await imported(fileOf('crawl.warc.gz', warc))).toMatchObject([THREAD]);
    const wacz = await zipOf({
      'datapackage.json': '{"profile":"data-package"}',
      'pages/pages.jsonl': '{"format":"json-pages-1.0"}',
      'archive/data.warc.gz': warc,
    });
    expect(await imported(fileOf('crawl.wacz', wacz))).toMatchObject([THREAD]);
    expect(await (await newImporter()).load(fileOf('crawl.warc.gz', warc))).toBe(
      'Imported 1 thread: 1 new, 0 changed, 0 unchanged. Passed over pages that are no thread: 1, pages that nest too deeply: 1.',
    );
    await expect(imported(fileOf('crawl.warc.gz', warc.subarray(0, -200)))).rejects.toThrow('ends too soon');
  });

  it('saved by a browser or mirrored by wget become whole threads', async () => {
    const saved = PAGES.map(({ path, html }, index) => [
      `Page ${index}.html`,
      html.replace('<html', `<!-- saved from url=(0050)${ROOT + path} -->\n<html`),
    ]);
    expect(
      await imported(
        folderOf({
          ...Object.fromEntries(saved),
          'Page 0_files/ad.html': '<html>An ad',
          'logo.png': Buffer.alloc(9),
        }),
      ),
    ).toMatchObject([THREAD]);
    const mirror = (prefix: string) =>
      folderOf(Object.fromEntries(PAGES.map(({ path, html }) => [`${prefix}${path}.html`, html])));
    expect(await imported(mirror('forum.example/help/'))).toMatchObject([THREAD]);
    expect(await imported(mirror(''), { url: ROOT })).toMatchObject([THREAD]);
    await expect(imported(mirror(''))).rejects.toThrow('do not say where they are from');
  });

  it('add to a stored thread one page at a time, and never shorten it', async () => {
    const { load, threads } = await newImporter();
    for (const { path, html } of [...PAGES, ...PAGES])
      await load(fileOf('page.html', html), { url: ROOT + path });
    expect(threads()).toMatchObject([THREAD]);
  });
});
