/** A digest of a taken-down post's text, by which it is known when it comes back under another id or date. */
export const removedPosts = 'ALTER TABLE posts ADD COLUMN removed_digest TEXT';
