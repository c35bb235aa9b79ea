import { z } from 'zod';
import { readTime } from './times';
import { readJsonLines } from './jsonLines';
import { madePostId } from './postId';
import { KINDS, LABELS, VERDICTS, type Post, type Thread } from './thread';

/** Exporters write a missing value as `null` or an empty string as often as they leave it out. */
export function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return z
    .preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional())
    .optional();
}

export const nameSchema = z.union([z.string(), z.int().transform(String)], 'expected text or a whole number');
const probability = z.number().min(0).max(1);
export const webAddressSchema = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });

export const timeSchema = z
  .union([z.string(), z.number()], 'expected a time')
  .transform((spelling, context) => {
    const time = readTime(spelling);
    if (time) return time;
    const shown = JSON.stringify(String(spelling).slice(0, 40));
    context.addIssue(`${shown} is no time, or could be either of two: write it like 2024-03-01T09:30:00Z`);
    return z.NEVER;
  });

/** Databases and spreadsheets have their own words for true and false. */
const flag = z.union(
  [z.boolean(), z.literal([0, 1]).transform(Boolean), z.stringbool()],
  'expected true or false',
);

const postSchema: z.ZodType<Post> = z
  .object({
    id: optional(nameSchema),
    author: optional(nameSchema),
    createdAt: optional(timeSchema),
    text: z.string(),
    url: optional(webAddressSchema),
    html: optional(z.string()),
    quotes: optional(z.array(z.object({ author: optional(nameSchema), text: z.string() }))),
    replyTo: optional(nameSchema),
    accepted: optional(flag),
    label: optional(z.enum(LABELS)),
    kind: optional(z.enum(KINDS)),
    agreed: optional(flag),
    verdict: optional(z.enum(VERDICTS)),
    authorHidden: optional(flag),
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
    url: webAddressSchema,
    forum: optional(z.string().trim()),
    title: optional(nameSchema),
    category: optional(nameSchema),
    tags: optional(z.array(nameSchema)),
    private: optional(flag),
    hidden: optional(flag),
    posts: z.array(postSchema).min(1, 'expected at least the question'),
  })
  .transform(({ url, forum, title = '', ...rest }) => ({
    url,
    forum: forum || new URL(url).host,
    title,
    ...rest,
  }));

/** Streams the threads of a file in the thread format, which may be gzipped or `-`. */
export function readThreads(file: string): AsyncGenerator<Thread> {
  return readJsonLines(file, threadSchema);
}
