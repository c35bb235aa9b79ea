import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { exportRequestSchema } from '#core/api/transfer';
import { KINDS, LABELS, VERDICTS } from '#core/thread';
import { isoTime } from '#core/times';
import { OPERATOR } from '#core/viewer';
import { signInAs } from '../support/accounts';
import { expectAccessible, openTab, startBrowser, visit } from '../support/browser';
import { describeNeeding } from '../support/needs';
import { parseLines, scratchFolder, unbury } from '../support/processes';
import { startTestSite } from '../support/site';
import { threadOf } from '../support/threads';
import { fileOf, newImporter, zipOf } from './importing';

const THREADS = [
  threadOf('=cmd|"/c calc"!A1', [
    'ann: +1 or; -1?',
    { author: '@bob', text: '-2 is "right",\nreally', label: 'answer' },
    { text: 'Thanks', label: 'non-answer' },
    { text: 'Old', verdict: 'outdated' },
    { text: 'Buy', label: 'answer', verdict: 'spam' },
  ]),
  threadOf('Private', ['ann: Why?', { text: 'Secret', label: 'answer' }], { private: true }),
  threadOf(
    'Kettle leaks',
    ['ann: Why does my kettle leak?', 'bob: Replace the seal under the lid.', 'cat: Same here, bump.'],
    { forum: 'other.example' },
  ),
];
const LINES = THREADS.map((thread) => JSON.stringify(thread)).join('\n');

describe('export', () => {
  it('writes pairs of what everyone may read, by forum and probability, and CSV whose text stays text', async () => {
    const data = scratchFolder();
    await unbury(['import', '-', '--data', data], { input: LINES });
    const run = (...args: string[]) => unbury(['export', '--data', data, ...args]);
    const answers = async (...args: string[]) =>
      parseLines((await run('--format', 'pairs', ...args)).stdout).map(({ answer }) => answer);
    expect(await answers()).toEqual(['-2 is "right",\nreally', 'Replace the seal under the lid.']);
    expect(await answers('--min-probability', '1')).toEqual(['-2 is "right",\nreally']);
    expect(await answers('--forum', 'other.example', '--min-probability', '0')).toEqual([
      'Replace the seal under the lid.',
      'Same here, bump.',
    ]);
    const [header, row] = (await run('--format', 'csv', '--forum', 'forum.example')).stdout.split('\r\n');
    expect(header).toMatch(/^\ufeff"forum","url","title","question","answer",/);
    expect(row).toContain(`"'=cmd|""/c calc""!A1","'+1 or; -1?","'-2 is ""right"",\nreally"`);
    expect(row).toContain(`"'@bob"`);
    expect(await run('--forum', 'nowhere')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('choose from forum.example, other.example'),
    });
  });

  it('gives back whatever was imported, and importing that changes nothing', async () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('\r\n', '\u2028', '\0', '</script>', '\ufeff'),
    );
    const word = text.filter((value) => value !== '');
    const post = fc.record(
      {
        ...{ id: word, author: text, text, replyTo: word, accepted: fc.constant(true) },
        createdAt: fc
          .date({ min: new Date('1970-01-01'), max: new Date('2100-01-01'), noInvalidDate: true })
          .map((date) => isoTime(date)),
        quotes: fc.array(fc.record({ author: word, text }, { requiredKeys: ['text'] }), {
          minLength: 1,
          maxLength: 2,
        }),
        ...{
          label: fc.constantFrom(...LABELS),
          kind: fc.constantFrom(...KINDS),
          verdict: fc.constantFrom(...VERDICTS),
        },
      },
      { requiredKeys: ['id', 'author', 'text'] },
    );
    const thread = fc.record(
      {
        ...{ url: fc.webUrl({ withQueryParameters: true }), forum: fc.domain(), title: text, category: word },
        ...{
          tags: fc.array(text, { minLength: 1, maxLength: 3 }),
          private: fc.constant(true),
          hidden: fc.constant(true),
        },
        posts: fc.uniqueArray(post, { selector: ({ id }) => id, minLength: 1, maxLength: 5 }),
      },
      { requiredKeys: ['url', 'forum', 'title', 'posts'] },
    );
    const threads = fc.uniqueArray(thread, { selector: ({ url }) => url, minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(threads, async (given) => {
        const { load, transfer } = await newImporter();
        await load(fileOf('in.jsonl', given.map((one) => JSON.stringify(one)).join('\n')));
        const exported = [...transfer.exportText(OPERATOR, exportRequestSchema.parse({}))].join('');
        expect(parseLines(exported)).toEqual(given);
        expect(await load(fileOf('out.jsonl', exported))).toContain(': 0 new, 0 changed');
      }),
      { seed: 9, numRuns: 25 },
    );
  });
});

describeNeeding(['chromium'], 'an admin in the browser', () => {
  it('uploads a zip, reads why a bad file stopped, and downloads pairs', async () => {
    const [browser, site] = await Promise.all([startBrowser(), startTestSite({ threads: [THREADS[0]!] })]);
    onTestFinished(async () => void (await Promise.all([browser.close(), site.stop()])));
    const { page, context, errors } = await openTab(browser, site.origin);
    await signInAs(site, context, 'admin');
    await visit(page, '/admin/data');
    const upload = async (file: string) => {
      await page.getByLabel('File', { exact: true }).setInputFiles(file);
      await page.getByRole('button', { name: 'Import' }).click();
    };
    // The padding takes it past the limit on other requests' bodies.
    const padding = Buffer.from(crypto.getRandomValues(new Uint8Array(65_536)));
    await upload(
      fileOf(
        'my threads.zip',
        await zipOf({ 'threads.jsonl': LINES, 'photo.jpg': Buffer.concat(Array(24).fill(padding)) }),
      ),
    );
    await page.getByText('Imported 3 threads: 2 new, 0 changed, 1 unchanged.').waitFor();
    await upload(fileOf('broken.jsonl', `${LINES}\n{"url"`));
    await page.getByText(/^broken\.jsonl, line 4 is not JSON/).waitFor();
    await expectAccessible(page);

    await expect.poll(async () => (await site.get('/api/v1/search?q=kettle')).results).toHaveLength(1);
    const downloading = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download pairs' }).click();
    const download = await downloading;
    expect(download.suggestedFilename()).toBe('pairs.csv');
    expect(Buffer.concat(await (await download.createReadStream()).toArray()).toString()).toContain(
      '"Replace the seal under the lid."',
    );
    expect(errors).toEqual([]);
  });
});
