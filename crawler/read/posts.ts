/** What every reader does last: gives posts their ids, and puts a thread's pages together. */
import { isMadePostId, madePostId } from '#core/postId';
import type { Post } from '#core/thread';
import type { ThreadPage } from '../engines/engine';
import type { Body } from './body';
import type { PostTime } from './dates';

export interface FoundPost {
  id?: string;
  author: string;
  time?: PostTime;
  body: Body;
  url?: string;
  replyTo?: string;
  accepted?: boolean;
}

export function finishPosts(found: FoundPost[]): Pick<ThreadPage, 'posts' | 'hasExactTimes'> {
  const posts = new PostList();
  for (const { id, author, time, body, url, replyTo, accepted } of found) {
    // "Yesterday" turns into a date later on, so a displayed time has no part in a made id.
    const post: Post = {
      id: id || madePostId({ author, createdAt: time?.isExact ? time.iso : undefined, text: body.text }),
      author,
      ...(time && { createdAt: time.iso }),
      ...body,
      ...(url && { url }),
      ...(replyTo && { replyTo }),
      ...(accepted && { accepted }),
    };
    posts.add(post);
  }
  return { posts: posts.all(), hasExactTimes: found.every(({ time }) => time?.isExact) };
}

/** Makes one thread of its responses, given in the order requested. A post that several pages repeat is kept once. */
export function joinPages(pages: [ThreadPage, ...ThreadPage[]]): ThreadPage {
  const list = new PostList();
  for (const page of pages) for (const post of page.posts) list.add(post);
  const acceptedIds = new Set(pages.flatMap((page) => page.acceptedIds ?? []));
  const posts = list.all().map((post) => (acceptedIds.has(post.id) ? { ...post, accepted: true } : post));
  const hasExactTimes = pages.every((page) => page.hasExactTimes || page.posts.length === 0);
  // An API's redirect is a response without posts.
  const opening = pages.find((page) => page.posts.length > 0) ?? pages[0];
  return { ...opening, posts: hasExactTimes ? inPostingOrder(posts) : posts, next: [] };
}

/** Forums show replies by votes or as a tree, but the opening post always first. */
function inPostingOrder(posts: Post[]): Post[] {
  const time = (post: Post): number => Date.parse(post.createdAt ?? '');
  return [...posts.slice(0, 1), ...posts.slice(1).sort((one, other) => time(one) - time(other))];
}

const SAME_TIME_MS = 61_000;

class PostList {
  private readonly posts = new Map<string, Post>();
  private readonly repeats = new Map<string, number>();
  private readonly seenAt = new Set<string>();

  add(post: Post): void {
    const same = this.posts.get(post.id);
    if (!same) this.posts.set(post.id, post);
    else if (this.isSaidAgain(post, same)) {
      const count = (this.repeats.get(post.id) ?? 1) + 1;
      this.repeats.set(post.id, count);
      this.add({ ...post, id: madePostId({ author: post.author, text: `${post.text}\n${count}` }) });
    } else if (post.accepted) this.posts.set(post.id, { ...same, accepted: true });
  }

  /** A second "bump" by one writer has the made id of the first, and another time. */
  private isSaidAgain(post: Post, same: Post): boolean {
    const key = `${post.id} ${post.createdAt}`;
    if (!isMadePostId(post.id) || this.seenAt.has(key)) return false;
    this.seenAt.add(key);
    return Math.abs(Date.parse(post.createdAt ?? '') - Date.parse(same.createdAt ?? '')) > SAME_TIME_MS;
  }

  all(): Post[] {
    return [...this.posts.values()];
  }
}
