/** The stretch of the page that belongs to one post, and the marks in it. */
import type { Mark, Marks, PageMarks } from './marks';
import { holds, kindOf, type Block } from './outline';

export interface Slot {
  body: Block;
  /** The element around the body, its writer's name and its date. */
  box: Block;
  /** The outermost element that holds no other post. */
  ceiling: Block;
  /** The indexes that the box's neighbours reach to. Tables and flat lists put a post's header there. */
  from: number;
  to: number;
}

const HIGHEST_CLIMB = 10;
const NEIGHBOURS = 3;
/** In elements. */
const EDGE = 8;
const LONGEST_HEADER = 120;

/** `bodies` are in document order, and none holds another. Nothing outside `limits` is used. */
export function slotsOf(
  bodies: Block[],
  marks: PageMarks,
  limits: [number, number] = [-1, Infinity],
): Slot[] {
  const ceilings = bodies.map((body, at) =>
    ceilingOf(body, bodies[at - 1]?.end ?? limits[0], bodies[at + 1]?.index ?? limits[1]),
  );
  return bodies.map((body, at) => {
    const ceiling = ceilings[at] ?? body;
    const slotAt = (box: Block): Slot => {
      const from = reach(box, 'previous', ceilings[at - 1]?.end ?? limits[0]);
      // Where headers stand before the posts, what follows a post is the next one's header.
      const hasHeader = marks.dates.between(from, box.index - 1, 1).length > 0;
      return {
        body,
        box,
        ceiling,
        from,
        to: hasHeader ? box.end : reach(box, 'next', ceilings[at + 1]?.index ?? limits[1]),
      };
    };
    const other = ceilings[at + 1] ?? ceilings[at - 1];
    const isLikeOther =
      other !== undefined &&
      other.parent === ceiling.parent &&
      kindOf(other) === kindOf(ceiling) &&
      ceiling.hints.isPost;
    if (isLikeOther || (at > 0 && at < bodies.length - 1)) return slotAt(ceiling);
    // Nothing bounds the first and last posts on one side, so they take no more of the page than they need.
    let best = body;
    let found = 0;
    for (let box: Block | undefined = body; box && holds(ceiling, box) && found < 2; box = box.parent) {
      if (box !== body && isCrowded(box, body, marks)) break;
      const slot = { body, box, ceiling, from: box.index, to: box.end };
      const count =
        Number(around(slot, marks.authors).some((mark) => mark.strength >= 0.4)) +
        Number(around(slot, marks.dates).length > 0);
      if (count > found) [best, found] = [box, count];
    }
    const isSnug =
      bodies.length > 1 && ceiling.size < best.size * 2 + 200 && !isCrowded(ceiling, body, marks);
    return slotAt(isSnug ? ceiling : best);
  });
}

/** Whether an element holds more beside a body than one post's header and footer do. */
function isCrowded(box: Block, body: Block, { dates, titles }: PageMarks): boolean {
  const beside = (marks: Marks<Mark>): number =>
    marks.between(box.index, body.index - 1).length + marks.between(body.end + 1, box.end).length;
  return (
    box.words - body.words > 500 + body.words / 2 ||
    beside(dates) > 6 ||
    titles.between(box.index, body.index - 1).length > 4
  );
}

function ceilingOf(body: Block, after: number, before: number): Block {
  let ceiling = body;
  for (let climbed = 0; climbed < HIGHEST_CLIMB; climbed++) {
    const { parent } = ceiling;
    if (!parent || parent.index <= after || parent.end >= before || parent.element.name === 'body') break;
    ceiling = parent;
  }
  return ceiling;
}

function reach(box: Block, side: 'previous' | 'next', limit: number): number {
  let last = box;
  for (let step = 0; step < NEIGHBOURS; step++) {
    const other = last[side];
    if (
      !other ||
      other.words > LONGEST_HEADER ||
      (side === 'previous' ? other.index <= limit : other.end >= limit)
    )
      break;
    last = other;
  }
  return side === 'previous' ? last.index : last.end;
}

/** The marks beside a body: those in its box, else those just before the box, else those just after it. */
export function around<Kind extends Mark>({ body, box, from, to }: Slot, marks: Marks<Kind>): Kind[] {
  const inBox = [...marks.between(box.index, body.index - 1), ...marks.between(body.end + 1, box.end)];
  if (inBox.length) return inBox;
  const before = marks.between(from, box.index - 1);
  return before.length ? before : marks.between(box.end + 1, to);
}

/** Some themes give the words no element of their own, so that the name and date are at its start or end. */
export function within<Kind extends Mark>({ body }: Slot, marks: Marks<Kind>): Kind[] {
  const last = Math.max(body.index + EDGE + 1, body.end - EDGE);
  return [
    ...marks.between(body.index, Math.min(body.index + EDGE, body.end)),
    ...marks.between(last, body.end),
  ];
}
