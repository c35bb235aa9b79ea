/** An mbox, from a mailing list's archive or from forum-dl. Messages are threaded by their headers. */
import PostalMime, { decodeWords, type Email } from 'postal-mime';
import { UnburyError } from '#core/errors';
import { linesOf, type Bytes } from '#core/files';
import { madePostId } from '#core/postId';
import type { Post } from '#core/thread';
import { isoTime } from '#core/times';
import { readBodyHtml } from '#crawler/read/body';
import {
  inTimeOrder,
  missingQuestion,
  unlessTooDeep,
  type FormatContext,
  type Gatherer,
  type ImportedThread,
  type SourceFile,
} from './format';
import { readMailText } from './mailText';

/** It ends with a date, which tells it from a sentence that starts with "From" and that the archiver did not escape. */
const SEPARATOR = /^(?:\xef\xbb\xbf)?From .* \w{3} +\w{3} +\d\d? +\d\d:\d\d.* \d{4}\b/;
const REPLY_MARK = /^(?:re|aw|sv|antw|fwd?)\s*(?:\[\d+\])?\s*:\s*/i;
const LIST_TAG = /^\[([^\]\s]+)\]\s*/;
/** For messages that have no address on the web. The site shows no link to it. */
const NO_ARCHIVE = 'https://mail.invalid/';
const MAX_MESSAGE_MEGABYTES = 128;
const MAX_DEPTH = 10_000;

interface Message {
  post: Post;
  subject: string;
  list?: string;
}

interface Ancestry {
  parent?: string;
  /** The first of its References: the thread's start, even if the messages between are missing. */
  first?: string;
}

export function gatherMail({ options, newSpool, skip }: FormatContext): Gatherer {
  const [messages, ancestries, byRoot] = [newSpool<Message>(), newSpool<Ancestry>(), newSpool<Message>()];
  const addressOf = (id: string): string =>
    (options.url?.replace(/\/?$/, '/') ?? NO_ARCHIVE) + encodeURIComponent(id);

  function addMessage(email: Email): void {
    const header = (name: string): string => email.headers.find(({ key }) => key === name)?.value ?? '';
    if (!header('from')) return skip('messages without a sender');
    const location = /https?:\/\/[^\s>]+/.exec(header('content-location') || header('archived-at'))?.[0];
    const url = URL.parse(location ?? '')?.href;
    const body = email.text?.trim()
      ? readMailText(email.text)
      : unlessTooDeep(() => readBodyHtml(email.html ?? '', url ?? NO_ARCHIVE));
    if (!body) return skip('posts that nest too deeply');
    const written = {
      author: senderOf(email, header('from')),
      createdAt: isoTime(new Date(email.date ?? '')),
      ...body,
    };
    const [id = madePostId(written)] = idsIn(email.messageId);
    const references = idsIn(email.references);
    const parent = idsIn(email.inReplyTo)[0] ?? references.at(-1);
    const post = { id, ...written, url: url ?? (options.url && addressOf(id)), replyTo: parent };
    messages.add(id, { post, subject: email.subject ?? '', list: idsIn(header('list-id'))[0] });
    ancestries.add(id, { parent, first: references[0] });
  }

  function rootOf(id: string): string {
    const path = new Set<string>();
    let root = id;
    // Headers can form a loop.
    while (!path.has(root) && path.size < MAX_DEPTH) {
      path.add(root);
      const { parent, first } = ancestries.get(root)[0] ?? {};
      const next = parent && ancestries.get(parent).length > 0 ? parent : (first ?? parent);
      if (!next) return root;
      root = next;
    }
    return [...path].sort()[0] ?? id;
  }

  function threadOf(root: string, group: Message[]): ImportedThread {
    const ordered = inTimeOrder(group.map(({ post }) => post));
    // A sender's clock may be wrong, so the first message need not be the earliest.
    const opening = ordered.find(({ id }) => id === root) ?? ordered[0];
    const { subject = '', list } = group.find(({ post }) => post === opening) ?? {};
    const { title, tag, isReply } = readSubject(subject);
    const question = opening && (opening.id === root || !isReply) ? opening : missingQuestion(root);
    const url = question.url ?? addressOf(root);
    const forum =
      list ??
      (url.startsWith(NO_ARCHIVE) || options.url ? tag : undefined) ??
      (url.startsWith(NO_ARCHIVE) ? 'Mailing list' : new URL(url).host);
    return {
      key: root,
      url,
      forum,
      title,
      posts: [question, ...ordered.filter((post) => post !== question)],
      isPartial: true,
    };
  }

  return {
    async add(file) {
      for await (const raw of messagesOf(file)) {
        const email = await PostalMime.parse(raw).catch(() =>
          skip('messages that are too malformed to read'),
        );
        if (email) addMessage(email);
      }
    },

    *threads() {
      // A message that is in two archives counts once.
      for (const [id, [message]] of messages.groups()) byRoot.add(rootOf(id), message);
      for (const [root, group] of byRoot.groups()) yield threadOf(root, group);
    },
  };
}

/** Each message's bytes. Latin-1 carries them through unchanged, and each part names its own charset. */
async function* messagesOf({ name, bytes }: SourceFile): AsyncGenerator<Buffer> {
  let message: string | undefined;
  for await (const line of linesOf(asLatin1(bytes), name)) {
    if (SEPARATOR.test(line)) {
      if (message) yield Buffer.from(message, 'latin1');
      message = '';
    } else if (message !== undefined) message += `${line.replace(/^>(>*From )/, '$1')}\n`;
    else if (line.trim())
      throw new UnburyError(
        'invalid',
        `${name}, line 1 is no "From" line of an mbox; export the mail as an mbox again.`,
      );
    if ((message?.length ?? 0) > MAX_MESSAGE_MEGABYTES * 2 ** 20) {
      throw new UnburyError(
        'too-large',
        `${name} has a message of over ${MAX_MESSAGE_MEGABYTES} MB; remove it from the file.`,
      );
    }
  }
  if (message) yield Buffer.from(message, 'latin1');
}

async function* asLatin1(bytes: Bytes): AsyncGenerator<string> {
  for await (const chunk of bytes) yield chunk.toString('latin1');
}

function idsIn(header = ''): string[] {
  return [...header.matchAll(/<([^<>\s]+)>/g)].flatMap(([, id]) => id ?? []);
}

/** A name, and never a whole address. Pipermail writes "ann at example.org (Ann Smith)". */
function senderOf({ from }: Email, header: string): string {
  const name = /^\S+(?: at |@)\S+ \((.+)\)$/.exec(header)?.[1];
  return (name ? decodeWords(name) : from?.name || from?.address || header).replace(
    /(?:@| at )\S+\.\S+$/,
    '',
  );
}

function readSubject(subject: string): { title: string; tag?: string; isReply: boolean } {
  const unmarked = (text: string): string =>
    REPLY_MARK.test(text) ? unmarked(text.replace(REPLY_MARK, '')) : text;
  const tagged = unmarked(subject.replace(/\s+/g, ' ').trim().slice(0, 1000));
  const untagged = tagged.replace(LIST_TAG, '');
  return {
    title: unmarked(untagged),
    tag: LIST_TAG.exec(tagged)?.[1],
    isReply: REPLY_MARK.test(subject) || REPLY_MARK.test(untagged),
  };
}
