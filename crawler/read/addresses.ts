const SESSION_NAME =
  /^(?:phpsessid|jsessionid|aspsessionid\w*|session_?id|sess(?:id)?|oscsid|cfid|cftoken|csrfkey|_csrf|_xftoken|_wpnonce|my_post_key|utm_\w+)$/i;
// Some sites name a story or a section `sid` or `s`. Those values are short numbers or words.
const SESSION_PARAMETER = /^sid=(?!\d{1,10}$)|^s=(?:[\da-f]{32})?$/i;

/** The absolute form of a link, if it leads to a web page. */
export function webUrl(href: string | undefined, baseUrl: string): URL | undefined {
  const url = href === undefined ? null : (URL.parse(href, baseUrl) ?? URL.parse(href));
  return url?.protocol === 'https:' || url?.protocol === 'http:' ? url : undefined;
}

/** Drops what differs from visit to visit, and leaves the rest of the address as it was written. */
export function withoutSession(url: string): string {
  const [, path = '', query = '', fragment = ''] = /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(url) ?? [];
  const kept = query
    .split('&')
    .filter(
      (pair) => pair && !SESSION_NAME.test(pair.split('=', 1)[0] ?? '') && !SESSION_PARAMETER.test(pair),
    );
  return path.replace(/;jsessionid=[^/]*/i, '') + (kept.length ? `?${kept.join('&')}` : '') + fragment;
}

export function withoutFragment(url: string): string {
  return url.split('#', 1)[0] ?? url;
}
