/** Scores the reader on the real pages in ../shared/data/pages, and times it. `--generic` switches the engines off. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Thread } from '#core/thread';
import { readSavedPage } from '#crawler/read/savedPage';
import { sharedData } from './sharedData';

interface GoldPage {
  file: string;
  url: string;
  charset: string;
  kind: 'thread' | 'listing';
}

const FOLDER = sharedData('pages');
const MEASURES = ['postF1', 'authorAcc', 'mainF1', 'titleAcc'];
const reader = process.argv.includes('--generic') ? 'generic' : undefined;

/** A third of the hosts, whose pages nobody looks at while working on the reader. */
function isSetAside({ url }: GoldPage): boolean {
  const host = new URL(url).hostname.replace(/^www\./, '');
  return createHash('sha256').update(host).digest().readUInt32BE(0) % 3 === 0;
}

const gold = readFileSync(join(FOLDER, 'gold.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as GoldPage);
const bodies = gold.map(({ file }) => gunzipSync(readFileSync(join(FOLDER, file))));

function readAll(): { threads: Thread[]; pagesPerCpuSecond: number } {
  const started = process.cpuUsage();
  const threads = gold.map(({ url, charset }, at) =>
    readSavedPage({ url, body: bodies[at] ?? '', contentType: `text/html; charset=${charset}` }, reader),
  );
  const { user, system } = process.cpuUsage(started);
  return { threads, pagesPerCpuSecond: Math.round(gold.length / ((user + system) / 1e6)) };
}

function score(pages: GoldPage[], threads: Map<GoldPage, Thread | undefined>): Record<string, unknown> {
  const folder = mkdtempSync(join(tmpdir(), 'unbury-pages-'));
  const write = (name: string, rows: unknown[]): string => {
    writeFileSync(join(folder, name), rows.map((row) => JSON.stringify(row)).join('\n'));
    return join(folder, name);
  };
  // The gold keeps quotes in a post's text.
  const predictions = pages.map((page) => ({
    file: page.file,
    title: threads.get(page)?.title,
    posts: threads.get(page)?.posts.map(({ author, text, quotes = [] }) => ({
      author,
      text: [text, ...quotes.map((quote) => quote.text)].join('\n'),
    })),
  }));
  const files = [write('gold.jsonl', pages), write('predictions.jsonl', predictions)];
  const output = execFileSync(process.execPath, [join(FOLDER, 'score.mjs'), ...files], { encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  const figures = JSON.parse(output.trim().split('\n').at(-1) ?? '') as Record<string, number>;
  const listings = pages.filter(({ kind }) => kind === 'listing');
  return {
    pages: pages.length,
    ...Object.fromEntries(MEASURES.map((measure) => [measure, figures[measure]])),
    'listings with posts': `${listings.filter((page) => threads.get(page)?.posts.length).length} of ${listings.length}`,
  };
}

const [cold, warm] = [readAll(), readAll()];
const threads = new Map(gold.map((page, at) => [page, cold.threads[at]]));
console.table({
  all: score(gold, threads),
  'worked on': score(
    gold.filter((page) => !isSetAside(page)),
    threads,
  ),
  'set aside': score(gold.filter(isSetAside), threads),
});
console.log(
  `Pages a CPU-second: ${cold.pagesPerCpuSecond} on the first pass, ${warm.pagesPerCpuSecond} on the second.`,
);
