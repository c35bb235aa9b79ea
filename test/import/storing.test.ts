import { describe, expect, it } from 'vitest';
import { OPERATOR } from '#core/viewer';
import { listForums } from '#store/forums';
import { threadOf } from '../support/threads';
import { fileOf, folderOf, newImporter } from './importing';

const TAP = threadOf('Tap drips', ['ann: It drips all night.', 'bob: Fit a new washer.']);
const DEEP = `${'<div>'.repeat(2000)}Deep`;

describe('an import', () => {
  it.each([
    ['an empty file', () => fileOf('none.jsonl', '')],
    ['blank lines', () => fileOf('none.jsonl', '\r\n\r\n')],
    ['an empty array', () => fileOf('none.json', '[]')],
    ['an empty folder', () => folderOf({})],
  ])('of %s fails and names it', async (_name, make) => {
    const path = make();
    await expect((await newImporter()).load(path)).rejects.toThrow(`No thread was found in ${path}`);
  });

  it('counts an empty file among others', async () => {
    const { transfer } = await newImporter();
    const files = [fileOf('none.jsonl', ''), fileOf('tap.jsonl', JSON.stringify(TAP))];
    expect(await transfer.importFiles(OPERATOR, files, {}, () => undefined)).toBe(
      'Imported 1 thread: 1 new, 0 changed, 0 unchanged. Passed over empty files: 1.',
    );
  });

  it('under another forum’s name leaves a stored thread in its forum, and hides its author there', async () => {
    const { store, transfer, threads } = await newImporter();
    await transfer.importThreads(OPERATOR, [TAP]);
    const posts = TAP.posts.with(1, { ...TAP.posts[1]!, authorHidden: true });
    await transfer.importThreads(OPERATOR, [{ ...TAP, posts }], { forum: 'Taps' });
    expect(threads()).toEqual([{ ...TAP, posts }]);
    expect(listForums(store).map(({ name }) => name)).toEqual(['forum.example']);
  });

  it('of a part of a thread keeps its tags', async () => {
    const { transfer, threads } = await newImporter();
    await transfer.importThreads(OPERATOR, [{ ...TAP, tags: ['plumbing'] }]);
    await transfer.importThreads(OPERATOR, [{ ...TAP, posts: TAP.posts.slice(0, 1), isPartial: true }]);
    expect(threads()).toEqual([{ ...TAP, tags: ['plumbing'] }]);
  });

  it('goes on past HTML that nests too deeply, in every format', async () => {
    const { load, threads } = await newImporter();
    const mail = (id: number, body: string) =>
      `From a@example.org Mon Mar  4 09:00:00 2024\nFrom: Ann <a@example.org>\nSubject: Mail ${id}\nMessage-ID: <${id}@example.org>\nContent-Type: text/html\n\n${body}\n\n`;
    const question = (id: number, body: string) =>
      `<row Id="${id}" PostTypeId="1" Title="Dump ${id}" Body="${body.replaceAll('<', '&lt;')}" />`;
    const item = { path: ['1'], subpath: ['2'], url: 'https://dl.example/t/1', content: DEEP };
    const summary = await load(
      folderOf({
        'threads.jsonl': JSON.stringify({
          ...TAP,
          posts: TAP.posts.map((post) => ({ ...post, html: DEEP })),
        }),
        'list.mbox': mail(1, DEEP) + mail(2, '<p>Fine</p>'),
        'dump.example.com/Posts.xml': `<posts>${question(1, DEEP)}${question(2, '<p>Fine</p>')}</posts>`,
        'dl.jsonl': JSON.stringify({ generator: 'forum-dl', type: 'post', item }),
      }),
    );
    expect(summary).toContain('posts that nest too deeply: 2, threads that nest too deeply: 1.');
    expect(threads()).toMatchObject([TAP, { title: 'Dump 2' }, { title: 'Mail 2' }]);
  });
});
