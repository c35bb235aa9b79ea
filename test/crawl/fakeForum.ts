/** A small forum that tests can change, served as phpBB or as software that no engine knows. */
import { serve, type Handler } from './server';

export interface FakeBoard {
  id: number;
  name: string;
  parent?: FakeBoard;
}

export interface FakeThread {
  id: number;
  title: string;
  board: FakeBoard;
  posts: { id: number; author: string; at: string; text: string }[];
}

/** Pages count from 1. */
export interface Addresses {
  front: string;
  board(board: FakeBoard, page: number): string;
  thread(thread: FakeThread, page: number): string;
}

export const PER_PAGE = 5;
export const sizes = (threads: number, posts = 2) => Array<number>(threads).fill(posts);
export const slug = (text: string) => text.toLowerCase().replace(/\W+/g, '-');
const start = (page: number) => (page > 1 ? `&start=${(page - 1) * PER_PAGE}` : '');
export const phpbbAddresses = (folder = '/'): Addresses => ({
  front: folder,
  board: ({ id }, page) => `${folder}viewforum.php?f=${id}${start(page)}`,
  thread: ({ id }, page) => `${folder}viewtopic.php?t=${id}${start(page)}`,
});

const THINGS = ['kettle', 'router', 'printer', 'bicycle', 'camera', 'boiler', 'laptop'];
const FAULTS = ['will not start', 'makes a noise', 'loses its settings', 'runs hot', 'stops at night'];
const PEOPLE = ['ann', 'bob', 'cyd', 'dev', 'eli'];

export class FakeForum {
  readonly boards: FakeBoard[] = [
    { id: 1, name: 'Kitchen' },
    { id: 2, name: 'Home office' },
  ];
  threads: FakeThread[] = [];
  /** Answers before the forum does. */
  intercept?: Handler;
  robots?: string;
  /** Goes into each link. */
  session = () => '';
  /** Goes into each page. */
  extra = (_thread?: FakeThread, _page?: number) => '';
  #posts = 0;
  #threads = 0;
  #views = 100;

  /** Each number is a thread with as many posts. */
  constructor(
    sizes: number[],
    readonly addresses = phpbbAddresses(),
    readonly isPhpbb = addresses.board(this.boards[0]!, 1).includes('viewforum.php'),
  ) {
    this.boards.push({ id: 3, name: 'Printers', parent: this.boards[1] });
    for (const size of sizes) this.addThread(size);
  }

  addThread(size: number, board = this.boards[this.#threads % this.boards.length]!) {
    const id = ++this.#threads;
    const thread: FakeThread = {
      id,
      title: `The ${THINGS[id % 7]} ${FAULTS[id % 5]} ${'really '.repeat(id / 35)}again`,
      board,
      posts: [],
    };
    this.threads.push(thread);
    while (thread.posts.length < size) this.reply(thread);
    return thread;
  }

  reply(thread: FakeThread, text?: string) {
    const id = ++this.#posts;
    text ??= `This is message ${id}. I took the ${THINGS[id % 7]} apart, cleaned it and put it together, and it still ${FAULTS[id % 5]}.`;
    thread.posts.push({
      id,
      author: PEOPLE[id % 5]!,
      at: new Date(Date.UTC(2024, 0, 1, id, 7)).toISOString(),
      text,
    });
  }

  thread(id: number) {
    return this.threads.find((thread) => thread.id === id)!;
  }

  remove(id: number) {
    this.threads = this.threads.filter((thread) => thread.id !== id);
  }

  /** What a whole crawl should hold, in the form of `textsOf`. */
  texts(threads = this.threads) {
    return textsOf(threads);
  }

  async serve() {
    return serve((url, request, response) => this.intercept?.(url, request, response) ?? this.page(url));
  }

  page(url: URL) {
    const path = (url.pathname + url.search).replace(/[?&]sid=\w+/, '');
    if (path === '/robots.txt') return this.robots;
    if (path === this.addresses.front) return this.frame('Fixers', this.#boardList(undefined));
    for (const board of this.boards)
      for (let page = 1; page <= pagesOf(this.#listed(board)); page++)
        if (path === this.addresses.board(board, page)) return this.#boardPage(board, page);
    for (const thread of this.threads)
      for (let page = 1; page <= pagesOf(thread.posts); page++)
        if (path === this.addresses.thread(thread, page)) return this.threadPage(thread, page);
    return undefined;
  }

  frame(title: string, content: string, trail: FakeBoard[] = []) {
    const { front } = this.addresses;
    const menu = ['search', 'members', 'calendar', 'login', 'help'].map(
      (name) => `<li>${this.#link(`/${name}`, name)}</li>`,
    );
    const crumbs = trail.map((board) => this.#link(this.addresses.board(board, 1), board.name));
    return `<!doctype html><html lang="en"><head><title>${title}</title></head><body ${this.isPhpbb ? 'id="phpbb"' : ''}>
      <nav><ul>${menu.join('')}</ul></nav><div class="breadcrumbs">${this.#link(front, 'Fixers')} ${crumbs.join(' ')}</div>
      <h1 class="${this.#named('topic-title forum-title')}">${title}</h1>${content}</body></html>`;
  }

  threadPage(thread: FakeThread, page: number) {
    const posts = pageOf(thread.posts, page).map(
      ({ id, author, at, text }) => `<div class="${this.#named('post', 'entry')}" id="p${id}">
        <p class="author">${this.#link(`/members/${author}`, author, 'username')} <time datetime="${at}">${at.slice(0, 10)}</time></p>
        <div class="${this.#named('content', 'entry-text')}">${text}</div></div>`,
    );
    const pager = this.#pager(pagesOf(thread.posts), page, (number) => this.addresses.thread(thread, number));
    const after = this.threads.find(({ id }) => id === thread.id + 1);
    const neighbour = after ? `<p>${this.#link(this.addresses.thread(after, 1), 'Next', 'next')}</p>` : '';
    return this.frame(
      thread.title,
      `<div>${posts.join('')}</div>${pager}${this.isPhpbb ? '' : neighbour}${this.extra(thread, page)}`,
      trailOf(thread.board),
    );
  }

  #named(phpbb: string, other = '') {
    return this.isPhpbb ? phpbb : other;
  }

  #link(path: string, text: string | number, name = '') {
    const session = this.session();
    const href = session ? `${path}${path.includes('?') ? '&' : '?'}sid=${session}` : path;
    return `<a class="${name}" href="${href.replaceAll('&', '&amp;')}">${text}</a>`;
  }

  #pager(pages: number, current: number, address: (page: number) => string) {
    const near = Array.from({ length: pages }, (_, index) => index + 1).filter(
      (page) => page === 1 || Math.abs(page - current) < 3,
    );
    return `<div class="pagination">${near.map((page) => (page === current ? `<b>${page}</b>` : this.#link(address(page), page))).join(' ')}</div>`;
  }

  #listed(board: FakeBoard) {
    return this.threads
      .filter((thread) => thread.board === board)
      .sort((a, b) => b.posts.at(-1)!.id - a.posts.at(-1)!.id);
  }

  #boardList(parent: FakeBoard | undefined) {
    const boards = this.boards.filter((board) => board.parent === parent);
    return `<ul>${boards.map((board) => `<li><h3>${this.#link(this.addresses.board(board, 1), board.name, this.#named('forumtitle'))}</h3></li>`).join('')}</ul>${this.extra()}`;
  }

  #boardPage(board: FakeBoard, page: number) {
    const listed = this.#listed(board);
    const rows = pageOf(listed, page).map((thread) => {
      const { at, author } = thread.posts.at(-1)!;
      const pages =
        thread.posts.length > PER_PAGE
          ? `<small>${this.#link(this.addresses.thread(thread, 2), 2)}</small>`
          : '';
      return `<tr><td>${this.#link(this.addresses.thread(thread, 1), thread.title, this.#named('topictitle'))} ${pages}</td>
        <td class="${this.#named('posts')}">${thread.posts.length - 1}</td><td>${this.#views++}</td>
        <td class="${this.#named('lastpost')}"><time datetime="${at}">${at.slice(0, 10)}</time> ${this.#link(`/members/${author}`, author)}</td></tr>`;
    });
    const pager = this.#pager(pagesOf(listed), page, (number) => this.addresses.board(board, number));
    return this.frame(
      board.name,
      `${this.#boardList(board)}<table>${rows.join('')}</table>${pager}`,
      trailOf(board),
    );
  }
}

const pagesOf = (items: unknown[]) => Math.max(1, Math.ceil(items.length / PER_PAGE));
const pageOf = <Item>(items: Item[], page: number) => items.slice((page - 1) * PER_PAGE, page * PER_PAGE);
export const trailOf = (board: FakeBoard): FakeBoard[] => [
  ...(board.parent ? trailOf(board.parent) : []),
  board,
];

/** Each thread's posts as one string, in an order that does not depend on the crawl's. */
export function textsOf(threads: { posts: { text: string }[] }[]) {
  return threads.map(({ posts }) => posts.map(({ text }) => text).join('\n')).sort();
}

export const LOGIN_FORM =
  '<p>You must be logged in to view this.</p><form><input name="user"><input type="password"></form>';
export const CHALLENGE =
  '<html><head><title>Just a moment...</title></head><body><p>Checking your browser</p><script></script></body></html>';
