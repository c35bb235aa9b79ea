import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline, Readable } from 'node:stream';
import gunzipMaybe from 'gunzip-maybe';
import type { z } from 'zod';
import { codeOf, isUnburyError, messageOf, UnburyError } from './errors';

/** The bytes of a file, or of standard input for `-`, unzipped if they are gzipped. */
export async function* readBytes(file: string, onRead?: (bytes: number) => void): AsyncGenerator<Buffer> {
  const source: Readable = file === '-' ? process.stdin : createReadStream(file);
  // The pipeline passes its error on to its last stream, where reading meets it.
  const bytes = pipeline(source, gunzipMaybe(), () => undefined);
  if (onRead) source.on('data', (chunk: Buffer) => onRead(chunk.length));
  try {
    yield* new Readable().wrap(bytes) as AsyncIterable<Buffer>;
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** Streams a JSON Lines file through a schema. A bad line stops it with the file, the line and the cause. */
export async function* readJsonLines<Value>(
  file: string,
  schema: z.ZodType<Value>,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Value> {
  let lineNumber = 0;
  for await (const line of createInterface({
    input: Readable.from(readBytes(file, onRead)),
    crlfDelay: Infinity,
  })) {
    lineNumber++;
    // Trimming also removes a byte-order mark.
    const json = line.trim();
    if (json) yield parseLine(json, schema, `${nameOf(file)}, line ${lineNumber}`);
  }
}

function parseLine<Value>(json: string, schema: z.ZodType<Value>, place: string): Value {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new UnburyError(
      'invalid',
      `${place} is not JSON (${messageOf(error)}); put one whole object on each line.`,
    );
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join('.') || 'the line';
  throw new UnburyError(
    'invalid',
    `${place}: ${field} is wrong (${issue?.message}); correct it and run again.`,
  );
}

function nameOf(file: string): string {
  return file === '-' ? 'Standard input' : file;
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'does not exist; check the path',
  EISDIR: 'is a folder; name a file in it',
  EACCES: 'may not be read by this user; check its permissions',
  Z_BUF_ERROR: 'is a gzip file that ends too soon; copy or download it again',
  Z_DATA_ERROR: 'is a damaged gzip file; copy or download it again',
};

function unreadable(file: string, error: unknown): UnburyError {
  if (isUnburyError(error)) return error;
  const cause = READ_FAILURES[codeOf(error) ?? ''] ?? `cannot be read (${messageOf(error)}); check the file`;
  return new UnburyError('invalid', `${nameOf(file)} ${cause}.`, { cause: error });
}
