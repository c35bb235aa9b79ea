/** Pages with phpBB's class names and about as much markup around the posts as a real board has: some 30 kB a page. */
import { escapeUTF8 as escape } from 'entities';
import type { MadePost, MadeThread } from './content';

const POSTS_PER_PAGE = 10;
export const THREADS_PER_PAGE = 25;

const icon = (name: string): string => `<i class="icon fa-${name} fa-fw" aria-hidden="true"></i>`;

function menu(name: string, entries: number): string {
  const items = Array.from(
    { length: entries },
    (_, index) => `
      <li class="small-icon" data-skip-responsive="true">
        <a href="./app.php/${name}/${index}" role="menuitem" title="Entry ${index} of the ${name} menu">
          ${icon('file-o')}<span>Entry ${index}</span>
        </a>
      </li>`,
  );
  return `<div class="dropdown-container responsive-menu" id="${name}"><a href="#" class="dropdown-trigger">${icon('bars')}<span>${name}</span></a>
    <div class="dropdown"><div class="pointer"><div class="pointer-inner"></div></div><ul class="dropdown-contents" role="menu">${items.join('')}</ul></div></div>`;
}

const HEAD = ['fonts', 'stylesheet', 'colours', 'responsive']
  .map((name) => `<link href="./styles/${name}.css?assets_version=2" rel="stylesheet">`)
  .join('\n');
const TOP = `<div id="page-header"><div class="headerbar" role="banner"><div class="inner"><h1>Help forum</h1>
  <form action="./search.php" method="get" id="search"><fieldset><input name="keywords" type="search" class="inputbox search tiny"><button class="button button-search">${icon('search')}</button></fieldset></form></div></div>
  <div class="navbar" role="navigation"><div class="inner">${menu('quick-links', 14)}${menu('help', 8)}<a href="./ucp.php?mode=login">Login</a></div></div></div>`;
const BOTTOM = `<div class="action-bar">${menu('tools', 6)}${menu('jump', 12)}</div><div id="page-footer" class="page-footer" role="contentinfo">${menu('footer', 6)}</div>`;

function page(title: string, trail: string, body: string): string {
  return `<!DOCTYPE html><html dir="ltr" lang="en-gb"><head><meta charset="utf-8"><title>${escape(title)} - Help forum</title>${HEAD}</head>
<body id="phpbb" class="nojs notouch ltr"><div id="wrap" class="wrap">${TOP}
<ul class="nav-breadcrumbs linklist navlinks"><li class="breadcrumbs"><span class="crumb"><a href="./index.php">Board index</a></span>${trail}</li></ul>
<div id="page-body" class="page-body" role="main">${body}</div>${BOTTOM}</div></body></html>`;
}

function pager(address: string, start: number, perPage: number, count: number): string {
  const link = (at: number, rel: string): string =>
    at < 0 || at >= count
      ? ''
      : `<li class="arrow ${rel}"><a class="button" rel="${rel}" href="${address}&amp;start=${at}">${at / perPage + 1}</a></li>`;
  return `<div class="pagination"><ul>${link(start - perPage, 'prev')}<li class="active"><span>${start / perPage + 1}</span></li>${link(start + perPage, 'next')}</ul></div>`;
}

const boardLink = (board: number, className = ''): string =>
  `<a class="${className}" href="./viewforum.php?f=${board}">Board ${board}</a>`;
const user = (author: string): string =>
  `<a href="./memberlist.php?mode=viewprofile&amp;un=${encodeURIComponent(author)}" class="username">${escape(author)}</a>`;
const time = ({ createdAt }: MadePost): string =>
  `<time datetime="${createdAt}">${new Date(createdAt).toUTCString()}</time>`;

export function frontPage(boards: readonly number[]): string {
  const rows = boards.map(
    (board) =>
      `<li class="row"><dl class="row-item"><dt><div class="list-inner">${boardLink(board, 'forumtitle')}</div></dt></dl></li>`,
  );
  return page(
    'Index page',
    '',
    `<div class="forabg"><ul class="topiclist forums">${rows.join('')}</ul></div>`,
  );
}

export function boardPage(
  board: number,
  start: number,
  count: number,
  threads: readonly [number, MadeThread][],
): string {
  const rows = threads.map(([n, { title, posts }]) => {
    const last = posts.at(-1)!;
    return `<li class="row bg1"><dl class="row-item topic_read"><dt><div class="list-inner"><a href="./viewtopic.php?t=${n}" class="topictitle">${escape(title)}</a>
      <div class="topic-poster responsive-hide left-box">by ${user(posts[0]!.author)} &raquo; ${time(posts[0]!)}</div></div></dt>
      <dd class="posts">${posts.length - 1} <dfn>Replies</dfn></dd><dd class="views">${n % 977} <dfn>Views</dfn></dd>
      <dd class="lastpost"><span><dfn>Last post </dfn>by ${user(last.author)} <a href="./viewtopic.php?p=${last.id}#p${last.id}">${icon('external-link-square')}</a><br>${time(last)}</span></dd></dl></li>`;
  });
  const list = `<div class="forumbg"><ul class="topiclist topics">${rows.join('')}</ul></div>`;
  return page(
    `Board ${board}`,
    '',
    `<h2 class="forum-title">${boardLink(board)}</h2>${list}${pager(`./viewforum.php?f=${board}`, start, THREADS_PER_PAGE, count)}`,
  );
}

export function threadPage(n: number, board: number, start: number, { title, posts }: MadeThread): string {
  const shown = posts.slice(start, start + POSTS_PER_PAGE).map((post) => postMarkup(title, post));
  const pages = pager(`./viewtopic.php?t=${n}`, start, POSTS_PER_PAGE, posts.length);
  const heading = `<h2 class="topic-title"><a href="./viewtopic.php?t=${n}">${escape(title)}</a></h2>`;
  return page(
    title,
    `<span class="crumb">${boardLink(board)}</span>`,
    `${heading}${pages}${shown.join('')}${pages}`,
  );
}

function postMarkup(title: string, post: MadePost): string {
  const { id, author, text } = post;
  const permalink = `./viewtopic.php?p=${id}#p${id}`;
  const button = (name: string): string => `
          <li><a href="./posting.php?mode=${name}&amp;p=${id}" title="${name}" class="button button-icon-only">${icon(name)}<span class="sr-only">${name}</span></a></li>`;
  return `
  <div id="p${id}" class="post has-profile bg2">
    <div class="inner">
      <dl class="postprofile" id="profile${id}">
        <dt class="no-profile-rank no-avatar"><div class="avatar-container"></div>${user(author)}</dt>
        <dd class="profile-posts"><strong>Posts:</strong> <a href="./search.php?author=${encodeURIComponent(author)}&amp;sr=posts">${id % 499}</a></dd>
        <dd class="profile-joined"><strong>Joined:</strong> Mon Jan 04, 2010 9:00 am</dd>
      </dl>
      <div class="postbody">
        <div id="post_content${id}">
          <h3><a href="${permalink}">Re: ${escape(title)}</a></h3>
          <ul class="post-buttons">${button('report')}${button('quote')}</ul>
          <p class="author">
            <a class="unread" href="${permalink}" title="Post">${icon('file')}<span class="sr-only">Post</span></a>
            <span class="responsive-hide">by <strong>${user(author)}</strong> &raquo; </span>${time(post)}
          </p>
          <div class="content">${escape(text).replaceAll('\n', '<br>\n')}</div>
          ${id % 3 === 0 ? `<div id="sig${id}" class="signature">Sent from the workshop of ${escape(author)}</div>` : ''}
        </div>
      </div>
      <div class="back2top"><a href="#top" class="top" title="Top">${icon('chevron-circle-up')}<span class="sr-only">Top</span></a></div>
    </div>
  </div>`;
}
