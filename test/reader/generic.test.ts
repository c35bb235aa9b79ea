import { describe, expect, it } from 'vitest';
import { joinPages, parsePage, readThread } from '#crawler/read/index';
import { titleOf } from '#crawler/read/title';
import { NOW, pageAt, ROOT } from './pages';

const POSTS = [
  { name: 'ann', day: 3, text: 'My kettle trips the fuse as soon as I switch it on. What should I look at?' },
  { name: 'bob', day: 4, text: 'Water has probably reached the element, so let it dry for two days.' },
  { name: 'cleo', day: 5, text: 'Mine did the same until I replaced the base, which had a cracked contact.' },
  { name: 'ann', day: 6, text: 'Thanks!' },
];
type Shown = (typeof POSTS)[number];
const around = (content: string) =>
  `<html lang="en"><head><title>Kettle trouble - Mend It</title></head><body><div class="menu"><a href="/">Home</a> <a href="/login">Log in</a></div><h1>Kettle trouble</h1>${content}
  <div class="sidebar"><p>Welcome to a friendly place for everyone who likes to mend things at home.</p></div></body></html>`;
const link = ({ name }: Shown) => `<a href="/people/${name}">${name}</a>`;
const date = ({ day }: Shown) => `${day} March 2024 14:30`;
const box = (post: Shown) =>
  `<div class="entry"><p class="by">${link(post)} <span>${date(post)}</span></p><div class="said">${post.text}</div><div class="sig">Motto of ${post.name}, who mends everything</div><div><a href="/reply">Reply</a></div></div>`;
const read = (content: string, kind?: string) =>
  readThread(pageAt('talk/12', around(content)), undefined, undefined, kind);

describe('the generic reader', () => {
  it.each([
    ['boxes', POSTS.map(box).join('')],
    [
      'a table without classes',
      `<table>${POSTS.map((post) => `<tr><td>${link(post)}<br><small>Joined: 1 May 2019</small><br><small>${date(post)}</small></td><td>${post.text}</td></tr>`).join('')}</table>`,
    ],
    [
      'headers in rows of their own, with tags left open',
      `<table>${POSTS.map((post) => `<tr><td>${link(post)} <b>${date(post)}</b><tr><td><p><font>${post.text}`).join('')}</table>`,
    ],
    ['a tree of replies', POSTS.reduceRight((inner, post) => `<ul><li>${box(post)}${inner}</li></ul>`, '')],
    [
      'a question in markup of its own',
      `<article class="question">${link(POSTS[0]!)}<time>${date(POSTS[0]!)}</time><div class="question-body">${POSTS[0]!.text}</div></article><div>${POSTS.slice(1).map(box).join('')}</div>`,
    ],
    [
      'names and dates among the words',
      POSTS.map(
        (post) => `<div class="item">${link(post)}<p>${post.text}</p><small>${date(post)}</small></div>`,
      ).join(''),
    ],
    ['a page wrapped in CDATA', `<![CDATA[<div></div>${POSTS.map(box).join('')}]]>`],
  ])('reads %s', (_, content) => {
    const thread = read(content)!;
    expect(thread.title).toBe('Kettle trouble');
    expect(thread.posts.map(({ author, createdAt, text }) => [author, createdAt, text])).toEqual(
      POSTS.map(({ name, day, text }) => [name, `2024-03-0${day}T14:30:00Z`, text]),
    );
  });

  it('finds no posts in a listing with excerpts, or in an article', () => {
    const rows = POSTS.map(
      (post, at) =>
        `<div class="topic"><h3><a href="/talk/${at}">${post.text.slice(0, 20)} and other matters</a></h3><div class="topic-text">${post.text}</div>${link(post)} <span>${date(post)}</span></div>`,
    );
    expect(read(rows.join(''))).toBeUndefined();
    expect(
      read(`<div class="content">${POSTS.map(({ text }) => `<p>${text}</p>`).join('')}</div>`),
    ).toBeUndefined();
  });

  it('finds a lone post by the kind of element that held posts on another page', () => {
    const { bodyKind } = read(POSTS.map(box).join(''))!;
    expect(read(box(POSTS[3]!), bodyKind)?.posts).toMatchObject([{ author: 'ann', text: 'Thanks!' }]);
  });

  it('keeps made ids when a post is deleted, and when a relative date becomes a full one', () => {
    const ids = (content: string) => read(content)!.posts.map(({ id }) => id);
    const before = ids(POSTS.map(box).join('').replace(date(POSTS[3]!), '2 hours ago'));
    expect(ids(POSTS.toSpliced(1, 1).map(box).join(''))).toEqual(before.toSpliced(1, 1));
  });

  it('keeps the same words said twice, but not a page served twice', () => {
    const first = read(POSTS.map(box).join(''))!;
    const second = read(
      [
        { ...POSTS[1]!, day: 8, text: 'Did the drying help in the end, or did you buy a new kettle?' },
        { ...POSTS[2]!, day: 8, text: 'I would like to know that too, since mine has begun again.' },
        { ...POSTS[3]!, day: 9 },
      ]
        .map(box)
        .join(''),
    )!;
    expect(joinPages([first, second, first, second]).posts).toHaveLength(7);
  });

  it('reads a page of 3,000 posts', () => {
    const many = Array.from({ length: 3000 }, (_, at) =>
      box({
        ...POSTS[at % 3]!,
        text: `${POSTS[at % 3]!.text} ${at.toString(36).replace(/\d/g, (digit) => 'ABCDEFGHIJ'[Number(digit)]!)}`,
      }),
    );
    expect(read(many.join(''))?.posts).toHaveLength(3000);
  });
});

describe('a title', () => {
  it.each([
    [
      'talk/1',
      '<title>Mend It Forum • View topic - Help</title><h1 class="site-name">Mend It Forum</h1><h2>Help</h2>',
      'Help',
    ],
    [
      'talk/1',
      '<title>Kettle - fuse - what now? - Page 2 - Mend It</title><h2>Kettle - fuse - what now?</h2>',
      'Kettle - fuse - what now?',
    ],
    [
      'talk/1',
      '<title>Why does my kettle always trip... | Mend It</title><h2>Why does my kettle always trip the fuse?</h2>',
      'Why does my kettle always trip the fuse?',
    ],
    [
      'talk/1/kettle-trips-the-fuse',
      '<title>Discussions</title><h3>Kettle trips the fuse</h3>',
      'Kettle trips the fuse',
    ],
  ])('is found at %s in %s', (path, html, title) => expect(titleOf(pageAt(path, html))).toBe(title));
});

describe('parsing', () => {
  const parse = (body: Buffer | string, contentType?: string) =>
    parsePage({ url: ROOT, body, contentType, fetchedAt: NOW });

  it.each([
    ['Shift_JIS', '93fa967b8cea', '日本語'],
    ['GBK', 'd6d0cec4', '中文'],
    ['windows-1251', 'cff0e8e2e5f2', 'Привет'],
  ])('decodes %s declared by header, or by meta only', (charset, hex, text) => {
    const bytes = (head: string) =>
      Buffer.concat([Buffer.from(`${head}<title>`), Buffer.from(hex, 'hex'), Buffer.from('</title>')]);
    expect(titleOf(parse(bytes('<meta charset="utf-8">'), `text/html; charset="${charset}"`))).toBe(text);
    expect(
      titleOf(
        parse(
          bytes(
            `<!--${' '.repeat(2000)}--><meta http-equiv="Content-Type" content="text/html; charset=${charset}">`,
          ),
          'text/html',
        ),
      ),
    ).toBe(text);
  });

  it('decodes entities in text and attributes, but not in scripts', () => {
    const { $ } = parse('<a href="?a=1&copy=2&amp;b=3">&lt;b&gt; &copy; &amp;lt;</a><script>"&lt;"</script>');
    expect([$('a').attr('href'), $('a').text(), $('script').text()]).toEqual([
      '?a=1&copy=2&b=3',
      '<b> © &lt;',
      '"&lt;"',
    ]);
  });

  it.each(['<div>', '<table><tr><td><b><td>'])('refuses 100,000 nested %s', (open) => {
    expect(() => parse(open.repeat(100_000))).toThrow(expect.objectContaining({ code: 'too-large' }));
  });

  it('reads posts nested just under the limit', () => {
    expect(
      read(POSTS.map((post) => box({ ...post, text: `${'<span>'.repeat(980)}${post.text}` })).join(''))
        ?.posts,
    ).toHaveLength(4);
  });
});
