/** The responses in a WARC, and pages saved by a browser or a mirroring tool. */
import { isUnburyError, messageOf, UnburyError } from '#core/errors';
import { peek, type Bytes } from '#core/files';
import { headOf } from '#crawler/read/head';
import { parsePage, type Fetched } from '#crawler/read/index';
import { unlessTooDeep, type FormatContext, type SourceFile } from './format';

const MAX_PAGE_BYTES = 32 * 2 ** 20;
/** The notes that Chrome, SingleFile and HTTrack leave at the top. */
const SAVED_FROM =
  /<!--\s*saved from url=\(\d+\)(\S+)|SingleFile\s+url: (\S+)|<!-- Mirrored from (\S+) by HTTrack/;
const HOST_FOLDER = /(?:^|\/)((?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?\/.*)$/;

export async function* capturedPages(file: SourceFile, context: FormatContext): AsyncGenerator<Fetched> {
  const { head, bytes } = await peek(file.bytes);
  if (head.toString('latin1').startsWith('WARC/')) return yield* responsesOf({ ...file, bytes }, context);
  const body = await wholePage(bytes, context);
  if (!body) return;
  const url = addressOf(file, body, context.options.url);
  if (url) yield { url, body, fetchedAt: file.modifiedAt };
  else if (file.innerPath)
    context.skip('pages that do not say where they are from (give the forum’s address)');
  else
    throw new UnburyError(
      'invalid',
      `${file.name} does not say where it was saved from; give its address (--url).`,
    );
}

async function* responsesOf(
  { name, bytes }: SourceFile,
  context: FormatContext,
): AsyncGenerator<Fetched, void> {
  const { WARCParser } = await import('warcio');
  let count = 0;
  try {
    for await (const record of new WARCParser(bytes)) {
      count++;
      const { warcType, warcTargetURI: url, warcDate, httpHeaders } = record;
      const contentType = httpHeaders?.headers.get('content-type') ?? '';
      if (
        warcType !== 'response' ||
        !url ||
        Number(httpHeaders?.statusCode) !== 200 ||
        !/html|json/i.test(contentType)
      )
        continue;
      const body = await wholePage(record.contentReader, context);
      // wget writes the address in angle brackets, as the first edition of the standard did.
      if (body)
        yield {
          url: url.replace(/^<|>$/g, ''),
          body,
          contentType,
          fetchedAt: warcDate ? new Date(warcDate) : undefined,
        };
    }
  } catch (error) {
    if (isUnburyError(error)) throw error;
    throw new UnburyError(
      'invalid',
      `${name}, record ${count} is damaged (${messageOf(error)}); copy or download the WARC again.`,
    );
  }
}

async function wholePage(
  bytes: Bytes | AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { skip }: FormatContext,
): Promise<Buffer | void> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > MAX_PAGE_BYTES) return skip('pages of over 32 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** By the saving tool's note, the page's own word, or its place in a mirror such as wget makes. */
function addressOf({ innerPath, name }: SourceFile, body: Buffer, given?: string): string | undefined {
  if (given && !innerPath) return given;
  const noted = SAVED_FROM.exec(body.toString('latin1', 0, 4096))
    ?.slice(1)
    .find(Boolean);
  // wget adds .html to what lacks it, and on Windows writes @ for ?.
  const mirrored = (path: string): string =>
    path.replace(/(\.\w+)@(?=\w+=)/, '$1?').replace(/(?<=\?.*)\.html$|(?<=^|\/)index\.html$/, '');
  const declared = (): string | undefined => {
    const head = unlessTooDeep(() => headOf(parsePage({ url: 'file:///', body })));
    return head?.canonicalUrl ?? head?.meta.get('og:url');
  };
  const address =
    noted ??
    declared() ??
    (given
      ? new URL(`./${mirrored(innerPath)}`, given.replace(/\/?$/, '/')).href
      : HOST_FOLDER.exec(mirrored(name.replaceAll('\\', '/')))?.[1]);
  return address && URL.parse(/^https?:/.test(address) ? address : `https://${address}`)?.href;
}
