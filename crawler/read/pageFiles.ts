/** Saved pages on disk, for `unbury extract`. */
import { z } from 'zod';
import { isUnburyError, UnburyError } from '#core/errors';
import { readBytes } from '#core/files';
import { readJsonLines } from '#core/jsonLines';
import type { Thread } from '#core/thread';
import { engineNamed, ENGINES, type Engine } from './index';
import { readSavedPage } from './savedPage';

const MAX_PAGE_MEGABYTES = 32;

const pageFileSchema = z.object({
  file: z.string().min(1),
  url: z.url({ protocol: /^https?$/ }),
  charset: z.string().nullish(),
});
export type PageFile = z.infer<typeof pageFileSchema>;
type Reader = Engine | 'generic' | undefined;

export function listedPages(list: string): AsyncGenerator<PageFile> {
  return readJsonLines(list, pageFileSchema);
}

export function chosenEngine(name: string | undefined): Reader {
  if (name === undefined || name === 'generic') return name;
  const engine = engineNamed(name);
  if (engine) return engine;
  const names = ENGINES.map((known) => known.name).join(', ');
  throw new UnburyError('usage', `There is no engine named "${name}"; choose generic or one of ${names}.`);
}

export async function extractFile({ file, url, charset }: PageFile, reader: Reader): Promise<Thread> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(file)) {
    size += chunk.length;
    if (size > MAX_PAGE_MEGABYTES * 2 ** 20)
      throw new UnburyError(
        'too-large',
        `${file} holds more than ${MAX_PAGE_MEGABYTES} MB, which no forum's page does; check that it is one saved page.`,
      );
    chunks.push(chunk);
  }
  const contentType = charset ? `text/html; charset=${charset}` : undefined;
  return readSavedPage({ url, body: Buffer.concat(chunks), contentType }, reader);
}

/** One bad page must not cost the rest of a list, so it gives a thread without posts, and the cause. */
export async function extractListed(
  page: PageFile,
  reader: Reader,
): Promise<{ thread: Thread; error?: string }> {
  try {
    return { thread: await extractFile(page, reader) };
  } catch (error) {
    if (!isUnburyError(error)) throw error;
    const thread = { url: page.url, forum: new URL(page.url).host, title: '', posts: [] };
    return {
      thread,
      error: error.message.includes(page.file) ? error.message : `${page.file}: ${error.message}`,
    };
  }
}
