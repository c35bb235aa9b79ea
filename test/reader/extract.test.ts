import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { parseLines, scratchFolder, unbury } from '../support/processes';
import { fixture, ROOT } from './pages';

const url = `${ROOT}viewtopic.php?f=3&t=12&sid=abcdef`;

it('prints the thread in a page', async () => {
  const { code, stdout } = await unbury(['extract', '-', '--url', url], { input: fixture('phpbb.thread') });
  expect(code).toBe(0);
  expect(parseLines(stdout)).toMatchObject([
    {
      url: `${ROOT}viewtopic.php?t=12`,
      forum: 'mend.test',
      title: 'Kettle trips the fuse',
      category: 'Kitchen',
      posts: [{ author: 'Ann' }, { author: 'Bob' }],
    },
  ]);
});

it('prints a line for each listed page, in order, and goes on after a bad one', async () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'thread.gz'),
    gzipSync(Buffer.from(fixture('phpbb.thread').replaceAll('Bob', 'Zoë'), 'latin1')),
  );
  writeFileSync(join(folder, 'board'), fixture('phpbb.board'));
  writeFileSync(join(folder, 'deep'), '<div>'.repeat(100_000));
  const lines = [
    { file: 'missing', url },
    { file: 'deep', url },
    { file: 'board', url: `${ROOT}viewforum.php?f=3` },
    { file: 'thread.gz', url, charset: 'windows-1252' },
  ];
  writeFileSync(join(folder, 'list'), lines.map((line) => JSON.stringify(line)).join('\n'));
  const { code, stdout, stderr } = await unbury(['extract', '--list', join(folder, 'list')]);
  expect(parseLines(stdout)).toMatchObject([
    { file: 'missing', posts: [] },
    { file: 'deep', posts: [] },
    { file: 'board', posts: [] },
    { file: 'thread.gz', posts: [{}, { author: 'Zoë' }] },
  ]);
  expect(stderr).toMatch(/missing does not exist.*\n.*deep: The HTML nests/);
  expect(code).toBe(1);
});

it.each([
  [['page.html'], /FILE --url URL/],
  [['page.html', '--url', 'forum'], /whole address/],
  [['page.html', '--url', url, '--engine', 'nope'], /no engine named "nope"/],
])('explains the wrong usage %j', async (args, message) => {
  expect(await unbury(['extract', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
