import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readThreads } from '#core/threadFile';
import { scratchFolder } from '../support/processes';

const THREAD = {
  url: 'https://forum.example/t/1',
  forum: 'forum.example',
  title: 'Café grinder jams',
  posts: [{ id: '1', author: 'ann', createdAt: '2024-03-01T09:30:00Z', text: 'It jams. Why?' }],
};
const LINE = JSON.stringify(THREAD);
const withPost = (changes: object) =>
  JSON.stringify({ ...THREAD, posts: [{ ...THREAD.posts[0], ...changes }] });

async function read(content: string | Buffer) {
  const file = join(scratchFolder(), 'threads');
  writeFileSync(file, content);
  const threads = [];
  for await (const thread of readThreads(file)) threads.push(thread);
  return threads;
}

describe('a file of threads', () => {
  it.each<[string, string | Buffer]>([
    ['gzipped, whatever its name', gzipSync(LINE)],
    ['with a byte-order mark, CRLF and blank lines', `\ufeff\r\n${LINE}\r\n\r\n`],
    ['as UTF-16, which PowerShell writes', Buffer.from(`\ufeff${LINE}\r\n`, 'utf16le')],
    ['as a JSON array', JSON.stringify([THREAD], null, 2)],
    ['indented', JSON.stringify(THREAD, null, 2)],
    ...[
      1709285400,
      '1709285400000',
      'Fri, 01 Mar 2024 10:30:00 +0100',
      'March 1st, 2024 at 9:30 AM',
      '2024/3/1 09:30:00 UTC',
      '01.03.2024 09:30',
      '2024-03-01 09:30:00+00',
    ].map((createdAt): [string, string] => [`with the time ${createdAt}`, withPost({ createdAt })]),
    ['with a numeric id', withPost({ id: 1 })],
    ['with nulls for what is unknown', withPost({ url: null, label: null, quotes: null })],
    ['with a time that has no zone', withPost({ createdAt: '2024-03-01 09:30' })],
    ['with a time in another zone', withPost({ createdAt: '2024-03-01T11:30:00.000+02:00' })],
    ['without the forum’s name', JSON.stringify({ ...THREAD, forum: undefined })],
  ])('reads the same %s', async (_name, content) => {
    expect(await read(content)).toEqual([THREAD]);
  });

  it.each(['01/02/2024', '2024-02-30T10:00:00Z', 'yesterday'])(
    'refuses the time %s, naming the line and the value',
    async (createdAt) => {
      await expect(read(`${LINE}\n${withPost({ createdAt })}`)).rejects.toThrow(
        new RegExp(`line 2: posts.0.createdAt .*${createdAt}`),
      );
    },
  );

  it.each([null, undefined])('takes a title of %s for an empty one', async (title) => {
    expect(await read(JSON.stringify({ ...THREAD, title }))).toEqual([{ ...THREAD, title: '' }]);
  });

  it('refuses another encoding, naming the line', async () => {
    await expect(read(Buffer.from(`\n\n${LINE}`, 'latin1'))).rejects.toThrow('line 3 is not UTF-8');
  });

  it('names the item at which an array breaks', async () => {
    await expect(read(`[${LINE}, {"url": }]`)).rejects.toThrow(/is not JSON at or after item/);
    await expect(read(`[${LINE}, {}]`)).rejects.toThrow('item 2: url is wrong');
  });
});
