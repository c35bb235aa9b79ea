import { z } from 'zod';
import { CRAWL_STATES } from '../crawl';
import { OUTCOMES } from '../outcomes';
import { KINDS } from '../thread';

export const DEFAULT_DELAY_SECONDS = 1;

/** Headers that say who is asking, or that frame the request, are the crawler's own. */
const RESERVED_HEADER =
  /^(?:user-agent|host|connection|keep-alive|upgrade|expect|te|accept-encoding|transfer-encoding|content-.*|proxy-.*|if-.*)$/i;

const secret = z
  .string()
  .trim()
  .regex(/^[ -~]{1,8000}$/, 'expected one line of plain ASCII');

/** Write-only: no response ever holds it. */
export const credentialSchema = z.union(
  [
    z.strictObject({ cookie: secret }),
    z.strictObject({
      header: z
        .string()
        .trim()
        .regex(/^[\w-]{1,100}$/)
        .refine(
          (name) => !RESERVED_HEADER.test(name),
          'expected a header other than those that the crawler sets',
        ),
      value: secret,
    }),
  ],
  'expected a cookie, or a header and its value, each one line of plain ASCII',
);

export const crawlSettingsSchema = z.object({
  /** From the end of one request to the start of the next. A longer Crawl-delay wins. */
  delaySeconds: z.number().min(0).max(300),
  /** The most threads to hold; null for all. */
  maxThreads: z.int().min(1).nullable(),
  /** By name. Sub-boards have names of their own. */
  leftOutBoards: z.array(z.string().trim().min(1).max(300)).max(1000),
  /** An engine's name, or `generic` for none; null detects it. */
  engine: z.string().trim().toLowerCase().max(40).nullable(),
  /** How long after a crawl the next begins; null for never. */
  recrawlHours: z.number().min(0.25).max(8760).nullable(),
  /** How many old threads are revisited each day for edits and deletions. */
  sweepPerDay: z.int().min(0).max(100_000),
});
export type CrawlSettings = z.output<typeof crawlSettingsSchema>;

export const DEFAULT_CRAWL_SETTINGS: CrawlSettings = {
  delaySeconds: DEFAULT_DELAY_SECONDS,
  maxThreads: null,
  leftOutBoards: [],
  engine: null,
  recrawlHours: 6,
  sweepPerDay: 200,
};

/** What is left out stays as it is. */
export const forumChangesSchema = crawlSettingsSchema
  .extend({
    /** Multiplies the forum's scores in ranking. */
    weight: z.number().min(0.1).max(10),
    /** Null removes it. */
    credential: credentialSchema.nullable(),
    /** The boards whose threads everyone may see although they were fetched with the credential. */
    openBoards: z.array(z.string().max(300)).max(1000),
  })
  .partial();
export type ForumChanges = z.input<typeof forumChangesSchema>;

/** The address is that of a front page, a board or a thread. Both previewing and adding take this. */
export const newForumSchema = forumChangesSchema.extend({ url: z.string().trim().min(1).max(2000) });
export type NewForum = z.input<typeof newForumSchema>;

export const CRAWL_ACTIONS = ['pause', 'resume', 'cancel', 'retry', 'recrawl', 'sweep'] as const;
export type CrawlAction = (typeof CRAWL_ACTIONS)[number];

const scopeSchema = z.enum(['forum', 'board', 'thread']);

export const previewSchema = z.object({
  /** The name that the forum would get, and its id if it is already here. */
  name: z.string(),
  forumId: z.int().optional(),
  title: z.string().optional(),
  engine: z.string(),
  /** What would be crawled, and its address. */
  scope: scopeSchema,
  url: z.string(),
  needsBrowser: z.boolean(),
  robots: z.object({
    sentence: z.string(),
    text: z.string(),
    delaySeconds: z.number(),
    sitemaps: z.array(z.string()),
  }),
  /** The names of the boards seen so far, which may be left out. */
  boards: z.array(z.string()),
  /** The first page of one thread, in posting order. */
  sample: z
    .object({
      url: z.string(),
      title: z.string(),
      category: z.string().optional(),
      posts: z.array(
        z.object({
          id: z.string(),
          author: z.string(),
          createdAt: z.string().optional(),
          text: z.string(),
          accepted: z.boolean().optional(),
          prediction: z
            .object({ answer: z.number(), solution: z.number(), kind: z.enum(KINDS), isAnswer: z.boolean() })
            .optional(),
        }),
      ),
    })
    .optional(),
});
export type Preview = z.output<typeof previewSchema>;

export const forumStatusSchema = z.object({
  id: z.int(),
  name: z.string(),
  isSample: z.boolean(),
  weight: z.number(),
  /** An `imported` forum has no crawl. */
  state: z.enum([...CRAWL_STATES, 'imported']),
  sentence: z.string(),
  threads: z.int(),
  answers: z.int(),
  /** Threads in another language than English, which are judged by thread signals alone. */
  foreignThreads: z.int(),
  /** Requests of the present or latest crawl. */
  pages: z.int(),
  /** Threads and listings visited, and those known so far. */
  done: z.int(),
  total: z.int(),
  pagesPerMinute: z.number(),
  /** For what is known so far. */
  secondsLeft: z.number().optional(),
  /** How the latest visit to each address ended. */
  outcomes: z.array(
    z.object({
      outcome: z.enum(OUTCOMES),
      isFailure: z.boolean(),
      count: z.int(),
      sentence: z.string(),
      examples: z.array(z.string()),
    }),
  ),
  /** What can be done in this state. */
  actions: z.array(z.enum(CRAWL_ACTIONS)),
  crawl: z
    .object({
      starts: z.array(z.object({ scope: scopeSchema, url: z.string() })),
      title: z.string().optional(),
      engine: z.string(),
      needsBrowser: z.boolean(),
      settings: crawlSettingsSchema,
      /** The header's name, such as `cookie`, when there is a credential. */
      credentialHeader: z.string().optional(),
      /** With Crawl-delay and any slowing after a 429. */
      effectiveDelaySeconds: z.number(),
      startedAt: z.iso.datetime(),
      endedAt: z.iso.datetime().optional(),
      nextCrawlAt: z.iso.datetime().optional(),
    })
    .optional(),
});
export type ForumStatus = z.output<typeof forumStatusSchema>;

export const boardSchema = z.object({
  /** Empty for threads in no board. */
  name: z.string(),
  threads: z.int(),
  privateThreads: z.int(),
  isOpen: z.boolean(),
  isLeftOut: z.boolean(),
});
export type BoardStatus = z.output<typeof boardSchema>;
