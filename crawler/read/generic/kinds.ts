/** Sorts the elements that may hold a post's words into kinds. */
import type { PageMarks } from './marks';
import { holds, kindOf, type Block } from './outline';

/** Parts of a body. Without a class they are never the whole of one. */
const TEXT_TAGS = /^(?:p|ul|ol|blockquote|font|span)$/;
const BOX_TAGS = /^(?:div|td|li|dd|article|section|main|[a-z]+-[a-z-]+)$/;

export function mayBeBody({ element, hints, inLink, inAside, parent, weight }: Block): boolean {
  if (inLink || inAside || parent?.inQuote || weight === 0) return false;
  return BOX_TAGS.test(element.name) || (hints.tokens.length > 0 && TEXT_TAGS.test(element.name));
}

/** Repetition is the best sign of a post. One that stands alone must be named like one. */
export function isInPost(body: Block): boolean {
  let near: Block | undefined = body;
  for (let step = 0; near && step < 6; step++, near = near.parent)
    if (near.hints.isPost || near.element.name === 'article' || near.hints.body === 1) return true;
  return false;
}

/** Elements are of one kind if they share a class, or have the same place in elements of one kind. */
export function groupsOf(bodies: Block[]): Block[][] {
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

/** In a table without classes, a post's header and its body are rows of one kind, in turns. */
export function withoutHeaders(kind: Block[], { dates }: PageMarks): Block[] {
  const isHeader = ({ index, end, words }: Block): boolean =>
    words < 60 && dates.between(index, end, 1).length > 0;
  const isInTurns =
    kind.length >= 4 &&
    kind.every((block, at) => at % 2 === 1 || isHeader(block)) &&
    kind.some((block) => !isHeader(block));
  return isInTurns ? kind.filter((_, at) => at % 2 === 1) : kind;
}
