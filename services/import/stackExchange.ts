/** A Stack Exchange data dump: Posts.xml, with Comments.xml and Users.xml where they are given too. */
import { dirname, resolve } from 'node:path';
import { Parser } from 'htmlparser2';
import { UnburyError } from '#core/errors';
import { textOf } from '#core/files';
import type { Post } from '#core/thread';
import { readTime } from '#core/times';
import { readBodyHtml } from '#crawler/read/body';
import {
  inTimeOrder,
  unlessTooDeep,
  type FormatContext,
  type Gatherer,
  type ImportedThread,
  type SourceFile,
} from './format';

type Row = Partial<Record<string, string>>;

const [QUESTION, ANSWER] = ['1', '2'];

export function gatherStackExchange({ options, newSpool, skip }: FormatContext): Gatherer {
  const [posts, comments, names] = [newSpool<Row>(), newSpool<Row>(), newSpool<string>()];
  // Padded, so that threads come in the order in which they were asked.
  const keyOf = (origin: string, id = ''): string => `${origin} ${id.padStart(12, '0')}`;

  function addRow(origin: string, table: string, row: Row): void {
    if (table === 'users') names.add(keyOf(origin, row.Id), row.DisplayName ?? '');
    else if (table === 'comments') comments.add(keyOf(origin, row.PostId), row);
    else if (row.DeletionDate) skip('deleted posts');
    else if (row.PostTypeId === QUESTION) posts.add(keyOf(origin, row.Id), row);
    else if (row.PostTypeId === ANSWER) posts.add(keyOf(origin, row.ParentId), row);
  }

  function threadOf(origin: string, question: Row, answers: Row[]): ImportedThread {
    const url = `${origin}/questions/${question.Id}`;
    const byline = (
      userId: string | undefined,
      shownName: string | undefined,
      time = '',
    ): Pick<Post, 'author' | 'createdAt'> => ({
      author: userId ? (names.get(keyOf(origin, userId))[0] ?? `user${userId}`) : (shownName ?? ''),
      createdAt: readTime(time),
    });
    const postOf = (row: Row): Post => ({
      id: row.Id ?? '',
      ...byline(row.OwnerUserId, row.OwnerDisplayName, row.CreationDate),
      ...readBodyHtml(row.Body ?? '', url),
      url: row === question ? url : `${origin}/a/${row.Id}`,
      accepted: row.Id === question.AcceptedAnswerId || undefined,
      // The site itself says that it is an answer. One that was voted down is left to the model, like the comments.
      label: row !== question && Number(row.Score) >= 0 ? 'answer' : undefined,
    });
    const commentsOn = ({ Id }: Row): Post[] =>
      comments.get(keyOf(origin, Id)).map((row) => ({
        id: `comment-${row.Id}`,
        ...byline(row.UserId, row.UserDisplayName, row.CreationDate),
        text: row.Text ?? '',
        url: `${origin}/posts/comments/${row.Id}`,
        replyTo: Id,
      }));
    return {
      url,
      forum: new URL(origin).host,
      title: question.Title ?? '',
      // Dumps write tags as <a><b>, or since 2024 as |a|b|.
      tags: question.Tags?.match(/[^<>|]+/g) ?? undefined,
      posts: [
        postOf(question),
        ...inTimeOrder([...answers.map(postOf), ...[question, ...answers].flatMap(commentsOn)]),
      ],
      isPartial: true,
    };
  }

  return {
    async add(file) {
      const origin = originOf(file, options.url);
      let [table, isWhole] = ['', false];
      const parser = new Parser(
        {
          onopentag: (name, row) => (name === 'row' ? addRow(origin, table, row) : (table = name)),
          onclosetag: (name, isImplied) => (isWhole = name === table && !isImplied),
        },
        { xmlMode: true },
      );
      for await (const text of textOf(file.bytes, file.name)) parser.write(text);
      parser.end();
      if (!isWhole)
        throw new UnburyError(
          'invalid',
          `${file.name} ends before its closing </${table}>; unpack or download it again.`,
        );
    },

    *threads() {
      for (const [key, rows] of posts.groups()) {
        const question = rows.find(({ PostTypeId }) => PostTypeId === QUESTION);
        const answers = rows.filter(({ PostTypeId }) => PostTypeId === ANSWER);
        const thread = question && unlessTooDeep(() => threadOf(key.split(' ', 1).join(), question, answers));
        if (thread) yield thread;
        else skip(question ? 'threads that nest too deeply' : 'threads whose question is not in the dump');
      }
    },
  };
}

/** A dump does not say which site it is of, but it unpacks into a folder with the site's name. */
function originOf({ name }: SourceFile, url: string | undefined): string {
  if (url) return new URL(url).origin;
  const host = /(?:^|[\\/])((?:[a-z\d-]+\.)+(?:com|net))(?:\.zip|\.7z)?$/.exec(dirname(resolve(name)))?.[1];
  if (host) return `https://${host}`;
  throw new UnburyError(
    'invalid',
    `${name} does not say which site it is from; give the site’s address (--url https://superuser.com).`,
  );
}
