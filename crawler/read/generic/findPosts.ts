/** Chooses the elements that hold a page's posts: those of one kind that have the most words, each with a name and a date beside it. */
import { best, isNamedBody, judged, LEAST_EVIDENCE, type Candidate, type Judge } from './judging';
import { groupsOf, isInPost, mayBeBody, withoutHeaders } from './kinds';
import type { PageMarks } from './marks';
import { holds, kindOf, type Block } from './outline';
import { around, slotsOf, type Slot } from './slots';

const bodyKindOf = (body: Block): string => `${kindOf(body.parent)} ${kindOf(body)}`;

/** The kind that the last two posts share. The first may have markup of its own. */
export function commonKind(slots: Slot[]): string | undefined {
  const [one, other] = slots.slice(-2).map(({ body }) => bodyKindOf(body));
  return one === other ? one : undefined;
}

/** `knownKind` is the `commonKind` of another page of the site. */
export function findPosts(blocks: Block[], marks: PageMarks, title: string, knownKind?: string): Slot[] {
  const bodies = blocks.filter(mayBeBody);
  const judge = (members: Block[], limits?: [number, number]): Candidate =>
    judged(slotsOf(members, marks, limits), marks, title);
  const kinds = groupsOf(bodies).map((kind) => withoutHeaders(kind, marks));
  const groups = best(kinds, judge);
  const alone = (after: number, before: number): Candidate | undefined =>
    best(
      bodies
        .filter((body) => body.index > after && body.end < before && body.words > 0 && isInPost(body))
        .map((body) => [body]),
      (members) => judge(members, [after, before]),
    ).posts;

  const known = knownKind ? bodies.filter((body) => bodyKindOf(body) === knownKind) : [];
  const lone = known.length === 1 ? judge(known) : undefined;
  const isLone = lone !== undefined && lone.evidence >= LEAST_EVIDENCE && !lone.isListing;
  const single = alone(-1, Infinity);
  const repeated = isLone
    ? lone
    : groups.posts && tightened(outranking(groups.posts, kinds, judge), kinds, blocks, marks, judge);
  const [singleBody, first] = [single?.slots[0]?.body, repeated?.slots[0]];
  // The parts of one long post can look like several posts.
  const isPartOfSingle =
    single &&
    singleBody &&
    repeated?.slots.every(({ body }) => holds(singleBody, body)) &&
    repeated.evidence < 0.6 &&
    single.evidence > 0.9;
  if (repeated && first && (isLone || (!isPartOfSingle && standsOut(repeated, groups.listing)))) {
    const opening = alone(
      -1,
      Math.min(
        first.box.index,
        around(first, marks.authors)[0]?.block.index ?? Infinity,
        around(first, marks.dates)[0]?.block.index ?? Infinity,
      ),
    );
    return [...(opening && isOpeningPost(opening, first, marks) ? opening.slots : []), ...repeated.slots];
  }
  const only = single?.slots[0];
  if (!single || !only || !isConvincing(single) || !standsOut(single, groups.listing)) return [];
  // A question and its one answer may each have their own markup.
  const [before, after] = [alone(-1, only.box.index), alone(only.box.end, Infinity)];
  return [before, single, after].flatMap((other) =>
    other &&
    (other === single ||
      (isConvincing(other) && other.evidence > 0.9 && other.slots[0]?.body.hints.body === 1))
      ? other.slots
      : [],
  );
}

const wordsIn = (bodies: Block[]): number => bodies.reduce((sum, body) => sum + body.words, 0);
const bodiesOf = ({ slots }: Candidate): Block[] => slots.map(({ body }) => body);

/** For each inner block, the outer one that holds it. Both lists are in document order. */
function holders(outer: Block[], inner: Block[]): (Block | undefined)[] {
  let at = 0;
  return inner.map((block) => {
    while ((outer[at]?.end ?? Infinity) < block.index) at++;
    const holder = outer[at];
    return holder && holds(holder, block) ? holder : undefined;
  });
}

/** Many short remarks under a few long answers win by their number. The answers are the posts. */
function outranking(winner: Candidate, kinds: Block[][], judge: Judge): Candidate {
  const bodies = bodiesOf(winner);
  const words = wordsIn(bodies);
  const rivals = kinds.filter(
    (kind) =>
      kind[0]?.hints.body === 1 &&
      wordsIn(kind) > words * 0.6 &&
      !holders(kind, bodies).some(Boolean) &&
      !holders(bodies, kind).some(Boolean),
  );
  const rival = best(rivals, judge).posts;
  if (!rival || rival.evidence < 0.7) return winner;
  const under = holders(
    rival.slots.map(({ ceiling }) => ceiling),
    bodies,
  );
  return under.every(Boolean) ? rival : winner;
}

/** If each body has one inner element with nearly all its words, the rest is the theme's. */
function tightened(
  winner: Candidate,
  kinds: Block[][],
  blocks: Block[],
  marks: PageMarks,
  judge: Judge,
): Candidate {
  const bodies = bodiesOf(winner);
  const quotesIn = (some: Block[]): number =>
    some.reduce(
      (sum, { index, end }) => sum + blocks.slice(index, end + 1).filter((block) => block.inQuote).length,
      0,
    );
  const holdsHeaders = bodies.every(({ index, end }) => marks.dates.between(index, end, 1).length > 0);
  const least = wordsIn(bodies) * (holdsHeaders ? 0.3 : 0.6);
  let tightest = bodies;
  for (const kind of kinds) {
    if (kind.length < bodies.length || !kind[0]?.hints.body || wordsIn(kind) < least) continue;
    const outer = holders(bodies, kind);
    const inner = kind.filter((block, at) => outer[at] && outer[at] !== block && block.element.name !== 'p');
    const isOneEach = inner.length === bodies.length && new Set(outer.filter(Boolean)).size === bodies.length;
    const isInner = isOneEach && (inner[0]?.index ?? 0) > (tightest[0]?.index ?? 0);
    if (isInner && wordsIn(inner) >= least && quotesIn(inner) === quotesIn(bodies)) tightest = inner;
  }
  const candidate = tightest === bodies ? winner : judge(tightest);
  return candidate.slots.length === bodies.length && !candidate.isListing ? candidate : winner;
}

/** Beside a larger listing, posts count only if they come first, as a thread comes before its "similar threads". */
function standsOut(posts: Candidate, listing: Candidate | undefined): boolean {
  if (!listing || listing.score < posts.score * 0.5) return true;
  const [last, firstRow] = [posts.slots.at(-1), listing.slots[0]];
  return (
    last !== undefined && firstRow !== undefined && last.body.end < firstRow.box.index && posts.evidence > 0.7
  );
}

function isConvincing({ slots: [slot], evidence }: Candidate): boolean {
  if (!slot) return false;
  const { body } = slot;
  if (body.words < body.size * 0.29) return false;
  return evidence > 0.9
    ? isNamedBody(body) || body.words > 60
    : evidence >= 0.5 && body.hints.body === 1 && body.words > 60;
}

/** A header that repeats the first post's name and date, above a notice, is no post. */
function isOpeningPost(candidate: Candidate, firstReply: Slot, marks: PageMarks): boolean {
  const [slot] = candidate.slots;
  if (!slot || !isConvincing(candidate)) return false;
  const [time, replyTime] = [slot, firstReply].map((post) =>
    around(post, marks.dates)[0]?.time.iso.slice(0, 10),
  );
  const replyNames = new Set(around(firstReply, marks.authors).map((mark) => mark.text));
  const isSameWriter = around(slot, marks.authors).some((mark) => replyNames.has(mark.text));
  if (isSameWriter && (time === undefined || time === replyTime))
    return slot.body.hints.body === 1 && slot.body.words > 60;
  return true;
}
