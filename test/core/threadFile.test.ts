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
});
