import { stringify } from 'csv-stringify/sync';
import type { ExportRequest } from '#core/api/transfer';
import { UnburyError } from '#core/errors';
import type { Post, Thread } from '#core/thread';
import type { Viewer } from '#core/viewer';
import { listForums } from '#store/forums';
import {
  readThread,
  threadIdsAfter,
  withoutHiddenPosts,
  type ReadOptions,
  type StoredPost,
  type StoredThread,
} from '#store/readThread';
import type { Store } from '#store/store';

const THREADS_PER_READ = 200;

const PAIR_COLUMNS = [
  'forum',
  'url',
  'title',
  'question',
  'answer',
  'answerUrl',
  'author',
  'createdAt',
  'answerProbability',
  'solutionProbability',
  'accepted',
  'judge',
] as const;
type Pair = Record<(typeof PAIR_COLUMNS)[number], string | number | boolean | undefined>;

/** The export as text, a line or a row at a time. A wrong request fails here, before any of it is written. */
export function exportText(
  store: Store,
  viewer: Viewer,
  { format, forum: names, minProbability }: ExportRequest,
): Iterable<string> {
  const known = listForums(store).map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UnburyError(
      'not-found',
      `There is no forum named ${unknown}; choose from ${known.join(', ') || 'none yet'}.`,
    );
  if (format === 'threads' && minProbability !== undefined) {
    throw new UnburyError(
      'usage',
      'A least probability filters pairs, not whole threads; choose the format pairs or csv.',
    );
  }
  return (function* () {
    // The byte-order mark tells Excel that the file is UTF-8.
    if (format === 'csv') yield `\ufeff${csvRow([...PAIR_COLUMNS])}`;
    for (const thread of storedThreads(store, viewer, { textOnly: format !== 'threads' })) {
      if (names.length > 0 && !names.includes(thread.forum)) continue;
      if (format === 'threads') yield `${JSON.stringify(toThreadFormat(thread))}\n`;
      else {
        for (const pair of pairsOf(thread, minProbability)) {
          yield format === 'csv'
            ? csvRow(PAIR_COLUMNS.map((column) => pair[column]))
            : `${JSON.stringify(pair)}\n`;
        }
      }
    }
  })();
}

export function* storedThreads(store: Store, viewer: Viewer, options?: ReadOptions): Generator<StoredThread> {
  for (let last: number | undefined = 0; last !== undefined;) {
    const ids = threadIdsAfter(store, last, THREADS_PER_READ);
    for (const id of ids) {
      const thread = readThread(store, viewer, id, options);
      if (thread) yield thread;
    }
    last = ids.at(-1);
  }
}

export function toThreadFormat({
  url,
  forum,
  title,
  category,
  tags,
  audience,
  isHidden,
  posts,
}: StoredThread): Thread {
  return {
    ...{ url, forum, title, category, tags },
    private: audience === 'admins' || undefined,
    hidden: isHidden || undefined,
    posts: posts.map(toPostFormat),
  };
}

function toPostFormat({ rowId, judgment, isHidden, isAuthorHidden, ...post }: StoredPost): Post {
  return { ...post, authorHidden: isAuthorHidden || undefined };
}

/** Pairs carry no mark of who may see them and are made to be passed on, so they hold only what everyone may read. */
function pairsOf(thread: StoredThread, minProbability?: number): Pair[] {
  const [question, ...replies] = withoutHiddenPosts(thread).posts;
  if (thread.audience !== 'everyone' || !(question?.text || thread.title)) return [];
  const isWanted = ({ judgment: { isOutdated, isAnswer, answerProbability } }: StoredPost): boolean =>
    !isOutdated && (minProbability === undefined ? isAnswer : answerProbability >= minProbability);
  return replies.filter(isWanted).map(({ text, url, author, createdAt, judgment }) => ({
    ...{ forum: thread.forum, url: thread.url, title: thread.title, question: question?.text },
    ...{ answer: text, answerUrl: url ?? thread.url, author, createdAt },
    answerProbability: judgment.answerProbability,
    solutionProbability: judgment.solutionProbability,
    accepted: judgment.badge === 'accepted',
    judge: judgment.judge,
  }));
}

/** A cell that a spreadsheet would run as a formula gets an apostrophe in front. Quoting keeps a semicolon from starting a cell. */
function csvRow(cells: unknown[]): string {
  return stringify([cells], {
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: 'windows',
    cast: { boolean: String },
  });
}
