/** Chooses the elements that hold a page's posts: those of one kind that have the most words, each with a name and a date beside it. */
import type { PageMarks } from './marks';
import { holds, kindOf, type Block } from './outline';
import { around, slotsOf, within, type Slot } from './slots';

interface Candidate {
  slots: Slot[];
  score: number;
  /** From 0 to 1: how surely names and dates go with the bodies. */
  evidence: number;
  isListing: boolean;
}

type Judge = (members: Block[]) => Candidate;

/** Parts of a body. Without a class they are never the whole of one. */
const TEXT_TAGS = /^(?:p|ul|ol|blockquote|font|span)$/;
const BOX_TAGS = /^(?:div|td|li|dd|article|section|main|[a-z]+-[a-z-]+)$/;
const NAME_BONUS = 0.35;
const MOST_JUDGED = 60;
const LEAST_EVIDENCE = 0.35;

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
  const kinds = groupsOf(bodies);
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
        ...[marks.authors, marks.dates].map((kind) => around(first, kind)[0]?.block.index ?? Infinity),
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

function mayBeBody({ element, hints, inLink, inAside, parent, weight }: Block): boolean {
  if (inLink || inAside || parent?.inQuote || weight === 0) return false;
  return BOX_TAGS.test(element.name) || (hints.tokens.length > 0 && TEXT_TAGS.test(element.name));
}

/** Repetition is the best sign of a post. One that stands alone must be named like one. */
function isInPost(body: Block): boolean {
  let near: Block | undefined = body;
  for (let step = 0; near && step < 6; step++, near = near.parent)
    if (near.hints.isPost || near.element.name === 'article' || near.hints.body === 1) return true;
  return false;
}

/** Elements are of one kind if they share a class, or have the same place in elements of one kind. */
function groupsOf(bodies: Block[]): Block[][] {
  const groups = new Map<string, Block[]>();
  const add = (key: string, body: Block): void => {
    const group = groups.get(key);
    const last = group?.at(-1);
    if (!group) groups.set(key, [body]);
    else if (last && !holds(last, body)) group.push(body);
  };
  for (const body of bodies) {
    const { parent, hints, element } = body;
    for (const token of hints.tokens) add(`${element.name}.${token}`, body);
    const place = `${kindOf(parent?.parent)} ${kindOf(parent)} ${kindOf(body)}`;
    add(hints.tokens.length ? place : `${place} ${body.rank}`, body);
  }
  // Elements that share several classes make the same group several times.
  const distinct = new Map(
    [...groups.values()]
      .filter((group) => group.length > 1)
      .map((group) => [group.map(({ index }) => index).join(), group]),
  );
  return [...distinct.values()];
}

/** Many short posts count for more than one long text, and a body for more than the box around it. */
function worthOf({ words, size, hints }: Block): number {
  return words === 0 ? 0 : words ** 0.6 * (words / size) ** 0.25 * (1 + NAME_BONUS * hints.body);
}

function best(groups: Block[][], judge: Judge): { posts?: Candidate; listing?: Candidate } {
  const ranked = groups
    .map((members) => ({ members, most: members.reduce((sum, body) => sum + worthOf(body), 0) }))
    // Of two that hold the same, the inner one comes first.
    .sort(
      (one, other) => other.most - one.most || (other.members[0]?.index ?? 0) - (one.members[0]?.index ?? 0),
    );
  const winners: { posts?: Candidate; listing?: Candidate } = {};
  for (const { members, most } of ranked.slice(0, MOST_JUDGED)) {
    if (most <= (winners.posts?.score ?? 0)) break;
    const candidate = judge(members);
    const kind = candidate.isListing ? 'listing' : 'posts';
    if (candidate.evidence >= LEAST_EVIDENCE && candidate.score > (winners[kind]?.score ?? 0))
      winners[kind] = candidate;
  }
  return winners;
}

function evidenceOf(slot: Slot, marks: PageMarks): number {
  const sign = (beside: number, inside: number): number =>
    beside > 0 ? 1 : inside > 0 && inside <= 3 ? 0.7 : 0;
  const dates = within(slot, marks.dates).length;
  const authors = within(slot, marks.authors).length;
  const evidence =
    (sign(around(slot, marks.authors).filter((mark) => mark.strength >= 0.25).length, authors) +
      sign(around(slot, marks.dates).length, dates)) /
    2;
  // An element with many names and dates in it is a list of posts.
  const isList = [marks.dates, marks.authors].every(
    (kind) => kind.between(slot.body.index, slot.body.end, 3).length === 3,
  );
  return isList ? evidence * 0.6 : evidence;
}

function judged(all: Slot[], marks: PageMarks, title: string): Candidate {
  const evidences = all.map((slot) => evidenceOf(slot, marks));
  const places = new Set(
    all.filter((_, at) => (evidences[at] ?? 0) > 0.5).map(({ body }) => kindOf(body.parent)),
  );
  let [score, evidence] = [0, 0];
  // A common class, such as "content", is on other things too.
  const slots = all.filter((slot, at) => {
    const own = evidences[at] ?? 0;
    if (own <= 0.5 && places.size > 0 && !places.has(kindOf(slot.body.parent))) return false;
    score += worthOf(slot.body) * own;
    evidence += own;
    return true;
  });
  evidence /= all.length;
  const isDoubtful =
    all.length > 1 &&
    (slots.length < 2 ||
      !readsLikePosts(
        slots.map(({ body }) => body),
        evidence,
      ));
  return {
    slots,
    score: score * evidence,
    evidence: isDoubtful ? 0 : evidence,
    isListing: isListing(slots, marks, title),
  };
}

/** The fewer the elements and the weaker their bylines, the more their names and words must say for them. */
function readsLikePosts(bodies: Block[], evidence: number): boolean {
  const wordy = bodies.filter(({ words, size }) => words > 30 && words > size * 0.4).length;
  const isNamed = bodies.every((body) => isInPost(body) && isNamedBody(body));
  if (isNamed) return evidence > 0.6 || wordy > 0;
  return bodies.length === 2
    ? evidence > 0.7 && wordy === 2
    : wordy >= bodies.length / (evidence > 0.7 ? 4 : 2);
}

function isNamedBody({ hints, parent }: Block): boolean {
  return hints.body > 0 || (parent?.hints.body ?? 0) > 0;
}

/** A listing's rows have names, dates and excerpts too, but each leads with a link to something else. */
function isListing(slots: Slot[], marks: PageMarks, title: string): boolean {
  const own = title.toLowerCase().slice(0, 15);
  const seen = new Set<string>();
  const titled = slots.filter(({ body, box, from }) => {
    const isLeading = (block: Block): boolean =>
      block.index < body.index ||
      (block.index <= body.index + 6 &&
        (block.size * 2 > body.size ||
          /title|subject|^h\d/i.test(
            `${block.parent?.element.name} ${block.element.attribs.class} ${block.parent?.element.attribs.class}`,
          )));
    const links = marks.titles
      .between(box === body && slots.length > 1 ? from : box.index, body.end)
      .filter(
        ({ block, text, strength }) =>
          (slots.length > 1 || strength === 1) &&
          isLeading(block) &&
          !(own && text.toLowerCase().includes(own)) &&
          !/^(?:re|aw|sv):/i.test(text),
      );
    const isNew = links.some(({ text }) => !seen.has(text.replace(/\d+/g, '')));
    for (const { text } of links) seen.add(text.replace(/\d+/g, ''));
    return isNew;
  });
  return titled.length > slots.length * 0.7;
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
