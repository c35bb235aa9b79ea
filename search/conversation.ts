import { ANSWER_THRESHOLD, type Quote } from '#core/thread';
import type { StoredPost } from '#store/readThread';

/** How far back a quote's source is looked for, among all posts and among the quoted author's. */
const RECENT_POSTS = 30;
const QUOTE_OPENING = 60;
const SHORTEST_QUOTE = 8;
const CONFIRMING_CHARACTERS = 300;
const MENTION = /(?<![\w.])@([\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*)/gu;

const WORKED =
  /\b(?:(?:that|this|it|which) (?:really |totally )?(?:worked|works|fixed|solved|did (?:it|the trick)|was it|helped)|work(?:s|ed|ing) (?:now|again|great|fine|perfectly|like a charm)|(?:is|are|now|problem|issue) (?:now )?(?:fixed|solved|resolved|working)|did the trick|you were right)\b/i;
const DELIGHT = /\b(?:perfect|excellent|brilliant|awesome|wonderful|exactly|helped|sorted|saved)\b/i;
const THANKS = /\b(?:thanks?|thx|cheers)\b/i;
const DID_NOT_WORK =
  /\b(?:(?:not|never|n['’]?t) (?:\w+ )?(?:work|help|fix|solv)|(?:did|does|do|is)n['’]?t (?:\w+ )?(?:work|help|fix|solv)|still (?:not|no|get|have|the same|fail)|no luck|(?:if|whether|hope|hopefully) (?:that|this|it) (?:works|worked|helps)|(?:will|['’]ll) (?:try|give|check|test))/i;

/** For each post, the earlier ones that it replies to, quotes or addresses by name. */
export function referencesOf(posts: readonly StoredPost[]): Map<StoredPost, StoredPost[]> {
  const byId = new Map<string, StoredPost>();
  const byAuthor = new Map<string, StoredPost[]>();
  const squeezedTexts = new Map<StoredPost, string>();
  const textOf = (post: StoredPost): string =>
    squeezedTexts.get(post) ?? squeezedTexts.set(post, squeezed(post.text)).get(post)!;

  function sourceOf({ author = '', text }: Quote, position: number): StoredPost | undefined {
    const opening = squeezed(text.slice(0, 4 * QUOTE_OPENING)).slice(0, QUOTE_OPENING);
    const own = byAuthor.get(author.toLowerCase())?.slice(-RECENT_POSTS) ?? [];
    if (opening.length < SHORTEST_QUOTE) return own.at(-1);
    const recent = posts.slice(Math.max(0, position - RECENT_POSTS), position);
    return [posts[0]!, ...recent, ...own].findLast((post) => textOf(post).includes(opening));
  }

  return new Map(
    posts.map((post, position) => {
      const sources = [
        byId.get(post.replyTo ?? ''),
        ...(position > 0 ? (post.quotes ?? []) : []).map((quote) => sourceOf(quote, position)),
      ].filter((source) => source !== undefined);
      const addressed = [...post.text.matchAll(MENTION)]
        .flatMap(([, name = '']) => byAuthor.get(name.toLowerCase())?.at(-1) ?? [])
        .filter(({ author }) => !sources.some((source) => source.author === author));
      byId.set(post.id, post);
      const name = post.author.toLowerCase();
      if (name) (byAuthor.get(name) ?? byAuthor.set(name, []).get(name)!).push(post);
      return [post, [...new Set([...sources, ...addressed])]];
    }),
  );
}

/**
 * The later reply that says the fix worked: one that refers to it, or follows it before any other answer does.
 * Mere thanks count only for a fix that is accepted or likely, and never with "I will try that".
 */
export function confirmationOf(
  fix: StoredPost,
  posts: readonly StoredPost[],
  references: ReadonlyMap<StoredPost, StoredPost[]>,
): StoredPost | undefined {
  const asker = posts[0]?.author;
  let best: { post: StoredPost; strength: number } | undefined;
  let isLatestAnswer = true;
  for (const post of posts.slice(posts.indexOf(fix) + 1)) {
    if (post.isHidden || (post.author !== '' && post.author === fix.author)) continue;
    const targets = references.get(post)?.filter((target) => target !== posts[0]) ?? [];
    const isAddressed = targets.includes(fix);
    const isAsker = post.author !== '' && post.author === asker;
    const { kind, answerProbability } = post.judgment;
    // Deep in a long reply, "it works" is about something else.
    const opening = post.text.slice(0, CONFIRMING_CHARACTERS);
    const saysItWorked = WORKED.test(opening) || (THANKS.test(opening) && /\bwork(?:s|ed)\b/i.test(opening));
    const isAboutFix = isAddressed || (targets.length === 0 && isLatestAnswer);
    const isThanks = kind === 'thanks' && (isAsker || isAddressed);
    const isConfirming =
      saysItWorked || (isThanks && (fix.judgment.badge !== undefined || DELIGHT.test(opening)));
    if (isAboutFix && isConfirming && !DID_NOT_WORK.test(post.text)) {
      const strength = 2 * Number(saysItWorked) + 2 * Number(isAsker) + Number(isAddressed);
      if (!best || strength > best.strength) best = { post, strength };
    }
    if (answerProbability >= ANSWER_THRESHOLD && !isAsker) isLatestAnswer = false;
  }
  return best?.post;
}

function squeezed(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}
