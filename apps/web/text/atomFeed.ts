import type { SearchRequest, SearchResult } from '#core/api/search';
import { searchPath, threadPath, webAddress } from './addresses';
import { authorName, shorten, threadTitle } from './format';
import { markup, type Markup } from './markup';

interface Feed {
  siteName: string;
  origin: string;
  request: Partial<SearchRequest> & { q: string };
  results: SearchResult[];
}

/** RFC 4287. Every field is plain text, so a feed reader has no markup of a forum's to run. */
export function atomFeed({ siteName, origin, request, results }: Feed): string {
  const self = origin + searchPath(request, '/api/v1/search.atom');
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${self}</id>
  <title>${siteName}: ${shorten(request.q, 100)}</title>
  <updated>${new Date(Math.max(0, ...results.map(timeOf))).toISOString()}</updated>
  <link rel="self" href="${self}"/>
  <link rel="alternate" type="text/html" href="${origin + searchPath(request)}"/>
${results.map((result) => entry(result, origin))}</feed>
`.text;
}

function entry(result: SearchResult, origin: string): Markup {
  const page = origin + threadPath(result.threadId, result.postId);
  return markup`  <entry>
    <id>${page}</id>
    <title>${threadTitle(result.title)}</title>
    <updated>${new Date(timeOf(result)).toISOString()}</updated>
    <author><name>${authorName(result.author)}</name></author>
    <category term="${result.forum}"/>
    <link rel="alternate" type="text/html" href="${page}"/>
    <link rel="via" href="${webAddress(result.answerUrl) ?? page}"/>
    <summary>${result.snippet}</summary>
  </entry>
`;
}

/** Atom demands a time. A fixed one keeps an undated entry from looking new at every fetch. */
function timeOf({ answeredAt, askedAt }: SearchResult): number {
  return Date.parse(answeredAt ?? askedAt ?? '') || 0;
}
