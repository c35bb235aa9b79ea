/** Files as streams of bytes and of text, with failures that name the file. */
import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { getEncoding } from 'encoding-sniffer/sniffer';
import gunzipMaybe from 'gunzip-maybe';
import { codeOf, isUnburyError, messageOf, UnburyError } from './errors';

export type Bytes = AsyncIterable<Buffer>;

const HEAD_BYTES = 4096;
const MAX_LINE_MEGABYTES = 128;

export function nameOf(file: string): string {
  return file === '-' ? 'Standard input' : file;
}

/** The bytes of a file, or of standard input for `-`, unzipped if they are gzipped. */
export async function* readBytes(file: string, onRead?: (bytes: number) => void): AsyncGenerator<Buffer> {
  const source: Readable = file === '-' ? process.stdin : createReadStream(file);
  const bytes = gunzipped(source, nameOf(file));
  if (onRead) source.on('data', (chunk: Buffer) => onRead(chunk.length));
  yield* bytes;
}

export function gunzipped(source: Readable, name: string): Bytes {
  // The pipeline passes its error on to its last stream, where reading meets it.
  const bytes = new Readable().wrap(pipeline(source, gunzipMaybe(), () => undefined));
  return (async function* () {
    try {
      yield* bytes as Bytes;
    } catch (error) {
      throw unreadable(name, error);
    } finally {
      source.destroy();
    }
  })();
}

/** The start of a stream, and the stream whole again. Calling `close` ends one that will not be read. */
export async function peek(
  bytes: Bytes,
): Promise<{ head: Buffer; bytes: Bytes; close: () => Promise<unknown> }> {
  const rest = bytes[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head, bytes: whole(), close: async () => rest.return?.() };
}

/** UTF-8, unless a byte-order mark says UTF-16. */
export function decoderFor(head: Buffer, options?: TextDecoderOptions): TextDecoder {
  return new TextDecoder(getEncoding(head, { transportLayerEncodingLabel: 'utf-8' }), options);
}

/** Bytes in any other encoding are refused, since a guess would spoil names and words unnoticed. */
export async function* textOf(source: Bytes, name: string): AsyncGenerator<string> {
  const { head, bytes } = await peek(source);
  const decoder = decoderFor(head, { fatal: true });
  let line = 1;
  const decode = (chunk?: Buffer): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      line += lineBreaksIn(chunk?.toString().split('\ufffd', 1).join() ?? '');
      throw new UnburyError('invalid', `${name}, line ${line} is not UTF-8 text; save the file as UTF-8.`);
    }
  };
  for await (const chunk of bytes) {
    const text = decode(chunk);
    line += lineBreaksIn(text);
    yield text;
  }
  yield decode();
}

/** Each line without its ending, whether that is LF, CRLF or CR. */
export async function* linesOf(text: AsyncIterable<string>, name: string): AsyncGenerator<string> {
  let [line, followsReturn] = ['', false];
  for await (const chunk of text) {
    const [first = '', ...others] = chunk
      .slice(followsReturn && chunk.startsWith('\n') ? 1 : 0)
      .split(/\r\n?|\n/);
    followsReturn = chunk.endsWith('\r');
    line += first;
    if (line.length > MAX_LINE_MEGABYTES * 2 ** 20) {
      throw new UnburyError(
        'too-large',
        `${name} has a line of over ${MAX_LINE_MEGABYTES} MB; split it into smaller records.`,
      );
    }
    for (const next of others) {
      yield line;
      line = next;
    }
  }
  if (line) yield line;
}

function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'does not exist; check the path',
  EISDIR: 'is a folder; name a file in it',
  EACCES: 'may not be read by this user; check its permissions',
  Z_BUF_ERROR: 'is a gzip file that ends too soon; copy or download it again',
  Z_DATA_ERROR: 'is a damaged gzip file; copy or download it again',
};

export function unreadable(name: string, error: unknown): UnburyError {
  if (isUnburyError(error)) return error;
  const cause = READ_FAILURES[codeOf(error) ?? ''] ?? `cannot be read (${messageOf(error)}); check the file`;
  return new UnburyError('invalid', `${name} ${cause}.`, { cause: error });
}
