import type { SearchRequest } from '#core/api/search';

type Value = string | number | boolean | undefined;

/** A path with a query. Parameters that are unset, empty or false are left out. */
export function withQuery(path: string, parameters: Record<string, Value | Value[]>): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) if (value || value === 0) query.append(name, String(value));
  }
  const text = query.toString();
  return text ? `${path}?${text}` : path;
}

/** The address of a search, without the parameters that are at their defaults. */
export function searchPath({ page, limit, ...request }: Partial<SearchRequest>, path = '/search'): string {
  return withQuery(path, { ...request, page: page !== 1 && page, limit: limit !== 10 && limit });
}

/** A forum's answers, the newest first. */
export function forumPath(name: string): string {
  return searchPath({ q: /\s/.test(name) ? `forum:"${name}"` : `forum:${name}` });
}

export function postAnchor(postId: string): string {
  return `post-${postId}`;
}

export function postFragment(postId: string): string {
  return `#${encodeURIComponent(postAnchor(postId))}`;
}

/** A thread's page. Given a post, the page that holds it, unfolded and scrolled there. */
export function threadPath(
  threadId: string,
  postId?: string,
  parameters: Record<string, Value> = {},
): string {
  const path = withQuery(`/threads/${encodeURIComponent(threadId)}`, { ...parameters, post: postId });
  return postId === undefined ? path : path + postFragment(postId);
}

/** The address if it is one that a link may lead to: `javascript:` is not, nor the stand-in that imported mail has. */
export function webAddress(address: string | undefined): string | undefined {
  const url = URL.parse(address ?? '');
  return url && /^https?:$/.test(url.protocol) && !url.hostname.endsWith('.invalid') ? url.href : undefined;
}

/** The path if it stays on this site, for a redirect that a request has asked for. */
export function localPath(path: string | null | undefined): string | undefined {
  const here = 'http://here.invalid';
  const url = path?.startsWith('/') ? URL.parse(path, here) : null;
  if (url?.origin !== here || url.pathname.startsWith('//')) return undefined;
  return url.pathname + url.search + url.hash;
}

/** Whether a query is one web address and nothing else. */
export function isPastedAddress(query: string): boolean {
  return /^https?:\/\/\S+$/i.test(query.trim());
}
