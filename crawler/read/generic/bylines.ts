/** Picks each post's writer and date from the marks near it. The posts vote, since a theme puts them in one place in all. */
import { tidy } from '../dom';
import type { DateMark, Mark, Marks, TextMark } from './marks';
import { holds, kindOf, type Block } from './outline';
import { around, within, type Slot } from './slots';

function vote<Kind extends Mark>(
  slots: Slot[],
  marks: Marks<Kind>,
  merit: (column: Kind[]) => number,
): (Kind | undefined)[] {
  const placeOf = ({ block }: Kind): string => `${kindOf(block.parent)} ${kindOf(block)}`;
  const beside = slots.map((slot) => around(slot, marks));
  // Where most posts have the mark beside their words, one among the words is only mentioned.
  const isBeside = beside.filter((options) => options.length > 0).length > slots.length * 0.7;
  const near = slots.map((slot, at) =>
    isBeside || beside[at]?.length ? (beside[at] ?? []) : within(slot, marks),
  );
  const columns = new Map<string, Kind[]>();
  for (const options of near)
    for (const [place, mark] of new Map(options.toReversed().map((option) => [placeOf(option), option]))) {
      if (!columns.get(place)?.push(mark)) columns.set(place, [mark]);
    }
  const merits = new Map(
    [...columns].map(([place, column]) => [place, merit(column) + column.length / slots.length]),
  );
  const worth = (mark: Kind): number => mark.strength * 2 + (merits.get(placeOf(mark)) ?? 0);
  return near.map((options) =>
    options.reduce<Kind | undefined>(
      (top, mark) => (!top || worth(mark) > worth(top) + 0.05 ? mark : top),
      undefined,
    ),
  );
}

/** A link that says the same in every post, such as "Profile", is no name. */
export function authorsOf(slots: Slot[], marks: Marks<TextMark>): (TextMark | undefined)[] {
  return vote(slots, marks, (column) =>
    column.length > 2 && column.every(({ text }) => text === column[0]?.text) ? -1.5 : 0,
  );
}

/** Posts' dates are in order, and dates of joining are not. */
export function datesOf(slots: Slot[], marks: Marks<DateMark>): (DateMark | undefined)[] {
  return vote(slots, marks, (column) => {
    const rising = column.filter(
      ({ time }, at) => at > 0 && time.iso >= (column[at - 1]?.time.iso ?? ''),
    ).length;
    return (rising + 1) / (column.length + 1);
  });
}

const LONGEST_NAME = 30;
const AFTER_BY = /^(?:posted )?(?:by|von|par|por) (\S+(?: \S+)??)(?::|,| on |$)/i;

/** A name that the theme gives for its scripts. */
export function declaredAuthor({ body, box }: Slot): string | undefined {
  for (let block: Block | undefined = body; block && holds(box, block); block = block.parent) {
    const name = block.element.attribs['data-author'];
    if (name && /\D/.test(name)) return name;
  }
  return undefined;
}

/** Where nothing is marked as a name, it follows "by", or is the first short bold or linked text before the words. */
export function unmarkedAuthor({ body, box, from }: Slot, blocks: Block[]): string {
  const start = blocks.slice(box.index, body.index).some(({ lines }) => lines.length > 0) ? box.index : from;
  const header = blocks.slice(start, Math.min(body.index, start + 40));
  const afterBy = header
    .flatMap(({ lines }) => lines)
    .map((line) => AFTER_BY.exec(line)?.[1])
    .find(Boolean);
  const emphasised = header
    .filter(({ element, lines }) => lines.length > 0 && /^(?:a|b|strong|cite|h[3-6])$/.test(element.name))
    .map(({ lines }) => tidy(lines[0] ?? ''))
    .find(
      (text) =>
        text.length <= LONGEST_NAME &&
        /^\p{L}[^:#]*$/u.test(text) &&
        text.split(' ').length <= 3 &&
        !/ \d+$/.test(text),
    );
  return afterBy ?? emphasised ?? '';
}
