import { isMadePostId } from '#core/postId';
import type { Post } from '#core/thread';
import { digestOf } from './redact';

export interface Identity extends Pick<Post, 'id' | 'author' | 'createdAt' | 'text'> {
  /** Stands for the text of a post that was taken down. */
  removedDigest?: string;
}

/** An edit keeps at least this share of a post's words. */
const LEAST_SHARED_WORDS = 0.5;
/** Keeps matching linear in a thread where one author has thousands of unmatched posts. */
const MOST_CANDIDATES = 20;

interface Rule {
  sameIn: (post: Identity) => unknown[];
  andIf: (incoming: Identity, stored: Identity) => boolean;
}

/** The surest first. */
const RULES: Rule[] = [
  { sameIn: ({ author, createdAt, text }) => [author, createdAt, text], andIf: () => true },
  // One reading found no date, or made it from "3 days ago".
  {
    sameIn: ({ author, text }) => [author, text],
    andIf: (a, b) => eitherIsMade(a, b) || !a.createdAt || !b.createdAt,
  },
  // A taken-down post that is read with another date, or with no author.
  {
    sameIn: (post) => [post.removedDigest ?? digestOf(post)],
    andIf: (a, b) => b.removedDigest !== undefined && (a.author === b.author || !a.author || !b.author),
  },
  // An edit.
  {
    sameIn: ({ author, createdAt }) => [author, createdAt],
    andIf: (a, b) => isEditOf(a, b) && (hasClockTime(a) || eitherIsMade(a, b)),
  },
  // A rewrite from scratch.
  {
    sameIn: ({ author, createdAt }) => [author, createdAt],
    andIf: (a, b) => hasClockTime(a) && eitherIsMade(a, b),
  },
  // An edit that moved the date.
  { sameIn: ({ author }) => [author], andIf: (a, b) => eitherIsMade(a, b) && isEditOf(a, b) },
  // A taken-down post has no text left to compare, and doubt must keep it down.
  {
    sameIn: ({ author, createdAt }) => [author, createdAt],
    andIf: (a, b) => !b.text && (hasClockTime(a) || eitherIsMade(a, b)),
  },
  // One reading found no author.
  {
    sameIn: ({ text }) => [text],
    andIf: (a, b) => a.text !== '' && eitherIsMade(a, b) && (!a.author || !b.author),
  },
];

/**
 * Gives each incoming post the id under which it is already stored, so that verdicts, votes and takedowns stay with it.
 * Ids differ when a post without a forum id was edited, or when another reader has read the same page.
 * When only a part of the thread comes in, a stored post may simply be in the other part, so only equal posts match.
 */
export function withStoredIds(
  incoming: readonly Post[],
  stored: readonly Identity[],
  { isPartial = false } = {},
): Post[] {
  const posts = withDistinctIds(incoming);
  const incomingIds = new Set(posts.map(({ id }) => id));
  const storedIds = new Set(stored.map(({ id }) => id));
  const unclaimed = new Set(stored.filter(({ id }) => !incomingIds.has(id)));
  if (unclaimed.size === 0) return posts;

  const renamed = new Map<string, string>();
  for (const { sameIn, andIf } of isPartial ? RULES.slice(0, 1) : RULES) {
    const groups = new Map<string, Identity[]>();
    for (const old of unclaimed) {
      const key = JSON.stringify(sameIn(old));
      if (!groups.get(key)?.push(old)) groups.set(key, [old]);
    }
    for (const post of posts) {
      if (storedIds.has(post.id) || renamed.has(post.id)) continue;
      const group = groups.get(JSON.stringify(sameIn(post))) ?? [];
      const old = group.slice(0, MOST_CANDIDATES).find((candidate) => andIf(post, candidate));
      if (!old) continue;
      group.splice(group.indexOf(old), 1);
      unclaimed.delete(old);
      renamed.set(post.id, old.id);
    }
  }

  const storedId = (id: string): string => renamed.get(id) ?? id;
  return posts.map((post) => ({
    ...post,
    id: storedId(post.id),
    replyTo: post.replyTo && storedId(post.replyTo),
  }));
}

/** Two undated "bump"s by one author get the same made id, and both are kept. */
function withDistinctIds(posts: readonly Post[]): Post[] {
  const uses = new Map<string, number>();
  return posts.map((post) => {
    let { id } = post;
    for (let count = uses.get(id); count !== undefined; count = uses.get(id)) {
      uses.set(id, count + 1);
      id = `${id}~${count + 1}`;
    }
    uses.set(id, 1);
    return id === post.id ? post : { ...post, id };
  });
}

function eitherIsMade(a: Identity, b: Identity): boolean {
  return isMadePostId(a.id) || isMadePostId(b.id);
}

/** A date alone does not tell one author's posts apart. */
function hasClockTime({ createdAt }: Identity): boolean {
  return createdAt !== undefined && !createdAt.includes('T00:00:00');
}

function isEditOf(a: Identity, b: Identity): boolean {
  const wordsOf = ({ text }: Identity): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const [before, after] = [wordsOf(b), wordsOf(a)];
  const shared = [...before].filter((word) => after.has(word)).length;
  const onlyAddedTo = before.size >= 3 && shared === before.size;
  return onlyAddedTo || (shared > 0 && shared >= LEAST_SHARED_WORDS * Math.max(before.size, after.size));
}
