import { z } from 'zod';
import { readJsonLines } from './jsonLines';
import { madePostId } from './postId';
import { KINDS, LABELS, VERDICTS, type Post, type Thread } from './thread';

/** Exporters write a missing value as `null` or an empty string as often as they leave it out. */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return z
    .preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional())
    .optional();
}

const name = z.union([z.string(), z.int().transform(String)], 'expected text or a whole number');
const probability = z.number().min(0).max(1);
const webAddress = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;

/** A time that names no zone is taken as UTC, so that a file means the same on every machine. */
const time = z.string().transform((text, context) => {
  const [, day, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text.trim()) ?? [];
  const moment = new Date(`${day}T${clock}${zone.toUpperCase().replace('UTC', 'Z')}`);
  if (z.iso.date().safeParse(day).success && !Number.isNaN(moment.getTime())) {
    return moment.toISOString().replace('.000Z', 'Z');
  }
  context.addIssue(`expected a time such as 2024-03-01T09:30:00Z, not ${JSON.stringify(text.slice(0, 40))}`);
  return z.NEVER;
});

const postSchema: z.ZodType<Post> = z
  .object({
    id: optional(name),
    author: optional(name),
    createdAt: optional(time),
    text: z.string(),
    url: optional(webAddress),
    html: optional(z.string()),
    quotes: optional(z.array(z.object({ author: optional(name), text: z.string() }))),
    replyTo: optional(name),
    accepted: optional(z.boolean()),
    label: optional(z.enum(LABELS)),
    kind: optional(z.enum(KINDS)),
    agreed: optional(z.boolean()),
    verdict: optional(z.enum(VERDICTS)),
    authorHidden: optional(z.boolean()),
    prediction: optional(
      z.object({ answer: probability, solution: probability, kind: z.enum(KINDS), isAnswer: z.boolean() }),
    ),
  })
  .transform(({ id, author = '', ...rest }) => ({
    id: id ?? madePostId({ author, ...rest }),
    author,
    ...rest,
  }));

export const threadSchema: z.ZodType<Thread> = z
  .object({
    url: webAddress,
    forum: optional(z.string().trim()),
    title: name,
    category: optional(name),
    tags: optional(z.array(name)),
    private: optional(z.boolean()),
    hidden: optional(z.boolean()),
    posts: z.array(postSchema).min(1, 'expected at least the question'),
  })
  .transform(({ url, forum, ...rest }) => ({ url, forum: forum || new URL(url).host, ...rest }));

/** Streams the threads of a file in the thread format, which may be gzipped or `-`. */
export function readThreads(file: string, onRead?: (bytes: number) => void): AsyncGenerator<Thread> {
  return readJsonLines(file, threadSchema, onRead);
}
