import { pipeline, Readable } from 'node:stream';
import type { z } from 'zod';
import { isUnburyError, messageOf, UnburyError } from './errors';
import { decoderFor, linesOf, nameOf, peek, readBytes, textOf, type Bytes } from './files';

export interface JsonRecord {
  value: unknown;
  /** Such as "threads.jsonl, line 3". */
  place: string;
}

/** Streams a file's records through a schema. A bad one stops it with the file, the line and the cause. */
export async function* readJsonLines<Value>(file: string, schema: z.ZodType<Value>): AsyncGenerator<Value> {
  for await (const record of jsonRecordsOf(readBytes(file), nameOf(file))) yield parseRecord(record, schema);
}

/** The objects of JSON Lines, of one JSON array, or of indented objects one after another, as `jq` prints them. */
export async function* jsonRecordsOf(source: Bytes, name: string): AsyncGenerator<JsonRecord> {
  const { head, bytes } = await peek(source);
  const start = decoderFor(head).decode(head).trimStart();
  const text = textOf(bytes, name);
  if (/^(\[|\{\s*[\r\n])/.test(start)) return yield* itemsOf(text, name, start.startsWith('['));
  let lineNumber = 0;
  for await (const line of linesOf(text, name)) {
    const place = `${name}, line ${++lineNumber}`;
    // Trimming also removes the byte-order marks within files that were joined.
    const json = line.trim();
    if (json) yield { value: parseJson(json, place), place };
  }
}

async function* itemsOf(
  text: AsyncIterable<string>,
  name: string,
  isArray: boolean,
): AsyncGenerator<JsonRecord, void> {
  const streamer = isArray
    ? await import('stream-json/streamers/stream-array.js')
    : await import('stream-json/streamers/stream-values.js');
  const items = pipeline(Readable.from(text), streamer.default.withParserAsStream(), () => undefined);
  let count = 0;
  try {
    for await (const { value } of items as AsyncIterable<{ value: unknown }>)
      yield { value, place: `${name}, item ${++count}` };
  } catch (error) {
    if (isUnburyError(error)) throw error;
    throw new UnburyError(
      'invalid',
      `${name} is not JSON at or after item ${count + 1} (${messageOf(error)}); correct it and run again.`,
    );
  }
}

function parseJson(json: string, place: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new UnburyError(
      'invalid',
      `${place} is not JSON (${messageOf(error)}); put one whole object on each line.`,
    );
  }
}

export function parseRecord<Value>({ value, place }: JsonRecord, schema: z.ZodType<Value>): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join('.') || 'the record';
  throw new UnburyError(
    'invalid',
    `${place}: ${field} is wrong (${issue?.message}); correct it and run again.`,
  );
}
