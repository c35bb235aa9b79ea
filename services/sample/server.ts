import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { encodeXML as escape } from 'entities';
import { readSampleBoards, type SampleBoard, type SamplePost, type SampleThread } from './threads';

export interface SampleServer {
  port: number;
  url: string;
  close: () => void;
}

const STYLE = `body{font:15px/1.5 system-ui;max-width:46rem;margin:2rem auto;padding:0 1rem}
.post{border-top:1px solid #ccc;padding:.5rem 0}.post:target{background:#fff6d6}.author{color:#555;margin:0}
blockquote{background:#eee;margin:.5rem 0;padding:.5rem}cite{display:block}`;

/** Serves the sample forum on loopback in phpBB's markup, so that it goes through the same crawler as a real one. */
export async function startSampleServer(port: number): Promise<SampleServer> {
  const pages = renderPages(readSampleBoards());
  const server = createServer((request, response) => {
    const page = pages.get(request.url ?? '');
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address() as AddressInfo;
  return {
    port: address.port,
    url: `http://127.0.0.1:${address.port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

function renderPages(boards: SampleBoard[]): Map<string, string> {
  const boardLink = ({ id, name }: SampleBoard): string =>
    `<a class="forumtitle" href="./viewforum.php?f=${id}">${escape(name)}</a>`;
  const front = page('index', 'Boards', `<h2>Boards</h2>${list('forums', boards.map(boardLink))}`);
  const pages = new Map([
    ['/', front],
    ['/index.php', front],
  ]);
  for (const board of boards) {
    const heading = `<h2 class="forum-title"><a href="./viewforum.php?f=${board.id}">${escape(board.name)}</a></h2>`;
    pages.set(
      `/viewforum.php?f=${board.id}`,
      page('viewforum', board.name, heading + list('topics', board.threads.map(threadLink))),
    );
    for (const thread of board.threads) {
      const crumb = `<p class="breadcrumbs"><span class="crumb"><a href="./viewforum.php?f=${board.id}">${escape(board.name)}</a></span></p>`;
      const body = `${crumb}<h2 class="topic-title">${threadLink(thread)}</h2>${thread.posts.map((post) => renderPost(thread, post)).join('')}`;
      const html = page('viewtopic', thread.title, body);
      pages.set(`/viewtopic.php?t=${thread.id}`, html);
      for (const { id } of thread.posts) pages.set(`/viewtopic.php?p=${id}`, html);
    }
  }
  return pages;
}

function page(section: string, title: string, body: string): string {
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>${escape(title)} - Sample forum</title><style>${STYLE}</style></head>
<body id="phpbb" class="section-${section}"><h1><a href="./index.php">Sample forum</a></h1>
<p>These threads and their members are made up, to show what Unbury does.</p><div id="page-body">${body}</div></body></html>`;
}

function list(kind: string, links: string[]): string {
  return `<ul class="topiclist ${kind}">${links.map((link) => `<li class="row">${link}</li>`).join('')}</ul>`;
}

function threadLink({ id, title }: SampleThread): string {
  return `<a class="topictitle" href="./viewtopic.php?t=${id}">${escape(title)}</a>`;
}

function renderPost(thread: SampleThread, { id, author, createdAt, quote, lines }: SamplePost): string {
  const quoted = quote
    ? `<blockquote><div><cite>${escape(quote.author ?? '')} wrote:</cite>${escape(quote.text)}</div></blockquote>`
    : '';
  const content = lines
    .map((line) =>
      line.startsWith('$ ') ? `<pre><code>${escape(line.slice(2))}</code></pre>` : `<p>${escape(line)}</p>`,
    )
    .join('')
    .replaceAll('</code></pre><pre><code>', '\n');
  return `<div id="p${id}" class="post"><div class="postbody"><p class="author">
<a href="./viewtopic.php?t=${thread.id}#p${id}">#</a> by <strong><span class="username">${escape(author)}</span></strong> »
<time datetime="${createdAt.toISOString()}">${createdAt.toUTCString()}</time></p><div class="content">${quoted}${content}</div></div></div>`;
}
