import type { ImportOptions } from '#core/api/transfer';
import { UnburyError } from '#core/errors';
import { decoderFor, peek } from '#core/files';
import { jsonRecordsOf, parseRecord, type JsonRecord } from '#core/jsonLines';
import type { ReportProgress } from '#core/progress';
import { threadSchema } from '#core/threadFile';
import { Spool } from '#store/spool';
import type { FormatContext, Gatherer, ImportedThread, SourceFile } from './format';
import { contentsOf, listFiles } from './sourceFiles';

/** Each is loaded only for an import that needs it. */
const GATHERERS = {
  pages: async (context: FormatContext) => (await import('./pages')).gatherPages(context),
  mail: async (context: FormatContext) => (await import('./mail')).gatherMail(context),
  stackExchange: async (context: FormatContext) =>
    (await import('./stackExchange')).gatherStackExchange(context),
};

type Format = keyof typeof GATHERERS | 'json';

/** How each format starts. A file's name is not trusted, since archives of mail are called `.txt` and saved pages `.php?t=7`. */
const SIGNATURES: [RegExp, Format][] = [
  [/^(?:[[{]|$)/, 'json'],
  [/^WARC\/\d/, 'pages'],
  [/^From /, 'mail'],
  [/^(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:posts|comments|users)>/s, 'stackExchange'],
  [/^<.*?(?:doctype html|\b(?:html|head|body|meta|title)[\s>])/is, 'pages'],
];
const OTHER_ARCHIVE = /^(?:7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|Rar!|PK\x03\x04|.{257}ustar)/s; // eslint-disable-line no-control-regex

/** The threads in files, folders and zips of any format that Unbury reads. `skipped` is filled as it goes. */
export async function* readFiles(
  paths: readonly string[],
  options: ImportOptions,
  skipped: Record<string, number>,
  report: ReportProgress,
): AsyncGenerator<ImportedThread> {
  const spools: { close(): void }[] = [];
  const context: FormatContext = {
    options,
    newSpool<Value>() {
      const spool = new Spool<Value>();
      spools.push(spool);
      return spool;
    },
    skip: (what) => void (skipped[what] = (skipped[what] ?? 0) + 1),
  };
  const gatherers = new Map<Format, Gatherer>();
  let forumDl: Gatherer<JsonRecord> | undefined;

  async function* read(file: SourceFile): AsyncGenerator<ImportedThread, void> {
    const { head, bytes, close } = await peek(file.bytes);
    if (head.length === 0) return context.skip('empty files');
    const format = formatOf(file, head);
    if (!format) {
      context.skip('files in no format that Unbury reads');
      await close();
    } else if (format !== 'json') {
      if (!gatherers.has(format)) gatherers.set(format, await GATHERERS[format](context));
      await gatherers.get(format)?.add({ ...file, bytes });
    } else {
      for await (const record of jsonRecordsOf(bytes, file.name)) {
        if (!isFromForumDl(record)) yield parseRecord(record, threadSchema);
        else await (forumDl ??= (await import('./forumDl')).gatherForumDl(context)).add(record);
      }
    }
  }

  const files = await listFiles(paths);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const onRead = (bytes: number): void =>
    report({ task: 'Reading', done: (done += bytes), total: Math.max(total, done) });
  try {
    for (const file of files) for await (const source of contentsOf(file, onRead)) yield* read(source);
    for (const gatherer of [...gatherers.values(), forumDl]) yield* gatherer?.threads() ?? [];
  } finally {
    for (const spool of spools) spool.close();
  }
}

/** What is unknown is an error in a file that was named, and is passed over in a folder, which holds all sorts. */
function formatOf({ name, innerPath }: SourceFile, head: Buffer): Format | undefined {
  const start = decoderFor(head).decode(head).trimStart();
  const format = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (innerPath)
    return format === 'json' && !/"(?:posts|generator)"\s*:\s*(?:\[|"forum-dl")/.test(start)
      ? undefined
      : format;
  if (format) return format;
  if (OTHER_ARCHIVE.test(head.toString('latin1'))) {
    throw new UnburyError(
      'invalid',
      `${name} is an archive that Unbury cannot open here; unpack it and import the folder.`,
    );
  }
  throw new UnburyError(
    'invalid',
    `${name}, line 1 starts no format that Unbury reads; give threads as JSON, a WARC, saved pages, an mbox or a Stack Exchange dump.`,
  );
}

function isFromForumDl({ value }: JsonRecord): boolean {
  return (value as { generator?: unknown } | null)?.generator === 'forum-dl';
}
