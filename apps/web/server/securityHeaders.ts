/** The headers of every response. Only `framedBy` may show the page in a frame. */
export function securityHeaders(nonce: string, framedBy: readonly string[]): Record<string, string> {
  const policy = [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    // Gauges and charts take their sizes from attributes. Posts never carry one.
    "style-src-attr 'unsafe-inline'",
    // A post's pictures are links until the reader asks for one.
    "img-src 'self' data: https: http:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${framedBy.join(' ') || "'none'"}`,
  ];
  return {
    'content-security-policy': policy.join('; '),
    'x-content-type-options': 'nosniff',
    // The address of a results page holds the query, which is no business of the forum's.
    'referrer-policy': 'same-origin',
    'x-dns-prefetch-control': 'off',
  };
}
