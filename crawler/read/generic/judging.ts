/** Scores a kind of element as a page's posts, by its words and the names and dates beside them. */
import { isInPost } from './kinds';
import type { PageMarks } from './marks';
import { kindOf, type Block } from './outline';
import { around, within, type Slot } from './slots';

export interface Candidate {
  slots: Slot[];
  score: number;
  /** From 0 to 1: how surely names and dates go with the bodies. */
  evidence: number;
  isListing: boolean;
}

export type Judge = (members: Block[]) => Candidate;

const NAME_BONUS = 0.35;
const MOST_JUDGED = 60;
export const LEAST_EVIDENCE = 0.35;

/** Many short posts count for more than one long text, and a body for more than the box around it. */
function worthOf({ words, size, hints }: Block): number {
  return words === 0 ? 0 : words ** 0.6 * (words / size) ** 0.25 * (1 + NAME_BONUS * hints.body);
}

export function best(groups: Block[][], judge: Judge): { posts?: Candidate; listing?: Candidate } {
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

export function judged(all: Slot[], marks: PageMarks, title: string): Candidate {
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

export function isNamedBody({ hints, parent }: Block): boolean {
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
