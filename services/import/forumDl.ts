/** forum-dl's JSON Lines: a line for each board, thread, post and file, tied together by their paths. */
import { z } from 'zod';
import { parseRecord, type JsonRecord } from '#core/jsonLines';
import type { Post } from '#core/thread';
import { nameSchema, optional, timeSchema, webAddressSchema } from '#core/threadFile';
import { readBodyHtml } from '#crawler/read/body';
import { unlessTooDeep, type FormatContext, type Gatherer, type ImportedThread } from './format';

const item = z.object({ path: z.array(nameSchema), url: webAddressSchema });
const entrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['board', 'thread']), item: item.extend({ title: optional(nameSchema) }) }),
  z.object({
    type: z.literal('post'),
    item: item.extend({
      subpath: z.array(nameSchema),
      author: optional(nameSchema),
      creation_time: optional(timeSchema),
      content: optional(z.string()),
    }),
  }),
  z.object({ type: z.literal('file') }),
]);

interface Heading {
  url: string;
  title?: string;
  boardKey: string;
}

export function gatherForumDl({ newSpool, skip }: FormatContext): Gatherer<JsonRecord> {
  const [boards, headings, posts] = [newSpool<Heading>(), newSpool<Heading>(), newSpool<Post>()];
  const keyOf = (url: string, path: string[]): string => JSON.stringify([new URL(url).host, ...path]);
  return {
    add(record) {
      const entry = parseRecord(record, entrySchema);
      if (entry.type === 'file') return;
      const { url, path } = entry.item;
      if (entry.type !== 'post') {
        const heading = { url, title: entry.item.title, boardKey: keyOf(url, path.slice(0, -1)) };
        return (entry.type === 'board' ? boards : headings).add(keyOf(url, path), heading);
      }
      const { subpath, author = '', creation_time: createdAt, content = '' } = entry.item;
      // Mailing lists give plain text, whose line breaks HTML would lose.
      const body = /<\/?[a-z][a-z\d]*[\s/>]|&#?\w+;/i.test(content)
        ? unlessTooDeep(() => readBodyHtml(content, url))
        : { text: content.trim() };
      if (!body) return skip('posts that nest too deeply');
      const id = subpath.at(-1) ?? path.at(-1) ?? url;
      posts.add(keyOf(url, path), { id, author, createdAt, url, replyTo: subpath.at(-2), ...body });
    },

    *threads(): Generator<ImportedThread> {
      for (const [key, group] of posts.groups()) {
        const { url = group[0].url ?? '', title = '', boardKey = '' } = headings.get(key).at(-1) ?? {};
        yield {
          url,
          forum: new URL(url).host,
          title,
          category: boards.get(boardKey).at(-1)?.title,
          posts: group,
          isPartial: true,
        };
      }
    },
  };
}
