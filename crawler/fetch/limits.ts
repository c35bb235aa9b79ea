export interface Limits {
  /** Of a page, both as sent and after decompression. */
  pageBytes: number;
  /** From connecting to the last byte. */
  requestMs: number;
  redirects: number;
  threadPages: number;
  /** Of all the responses of one thread together. */
  threadCharacters: number;
  listingPages: number;
}

export const LIMITS: Limits = {
  pageBytes: 8 * 2 ** 20,
  requestMs: 20_000,
  redirects: 5,
  threadPages: 2000,
  threadCharacters: 30_000_000,
  listingPages: 50_000,
};

/** The sitemap protocol's own limit. */
export const SITEMAP_BYTES = 50 * 2 ** 20;

/** Opening and closing ones together. */
export const MOST_TAGS = 200_000;
