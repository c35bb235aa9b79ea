/** Finds what stands beside a post's words: writers' names, dates, and the links by which a listing gives itself away. */
import { dateReader, exactTimeOf, type PostTime } from '../dates';
import { textOf } from '../dom';
import type { Page } from '../page';
import { lengthOf, type Block } from './outline';

export interface Mark {
  block: Block;
  /** From 0 to 1. */
  strength: number;
}
export interface DateMark extends Mark {
  time: PostTime;
}
export interface TextMark extends Mark {
  text: string;
}

/** Marks in document order. */
export class Marks<Kind extends Mark> {
  readonly all: Kind[] = [];

  /** At most `most` of the marks from one index to another, both included. */
  between(from: number, to: number, most = 12): Kind[] {
    let low = 0;
    for (let high = this.all.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((this.all[middle]?.block.index ?? Infinity) < from) low = middle + 1;
      else high = middle;
    }
    const found: Kind[] = [];
    for (
      let mark = this.all[low];
      mark && mark.block.index <= to && found.length < most;
      mark = this.all[++low]
    )
      found.push(mark);
    return found;
  }
}

export interface PageMarks {
  authors: Marks<TextMark>;
  dates: Marks<DateMark>;
  /** Links with a title for a label. */
  titles: Marks<TextMark>;
}

const PROFILE =
  /(?:^|[/?&=_-])(?:u|users?|members?|memb(?:re|er)\w*|profiles?|profil|people|persons?|authors?|benutzer|mitglied\w*|usuarios?|space|showuser|userinfo|uid|user_?id)(?:[/=.?;_-]|\d)|\/[~@][\w%]/i;
const NOT_A_PROFILE = /search|login|regist|reputation|[?&/](?:pm|message|compose|email|sendmessage)\b/i;
const NAMES_SOMEONE = /\d|[~@]|\/(?:u|users?|members?|profiles?|people|authors?)\/[^/?]|(?:user|name)=./i;
const BOARD = /forum|board|categor/i;
const OTHER_EVENT =
  /join|regist|since|member for|edit|modif|updated|last|latest|active|dabei|\bseit\b|mitglied|bearbeitet|geändert|inscri|depuis|iscritt|dołącz|регистр|注册|编辑|最后/i;
const MAY_BE_DATE = /\d.*[\p{L}\d]|\bago\b|^(?:yesterday|today|gestern|heute|hier|ayer|вчера|昨天)$/iu;
const LONGEST_NAME = 50;
const LONGEST_DATE = 100;
const LONGEST_TITLE = 300;
const LEADS_TO_POST = /#\D{0,10}\d|findpost|[?&]p(?:id|ost)?=\d/i;

export function marksOf(blocks: Block[], page: Page): PageMarks {
  const marks: PageMarks = { authors: new Marks(), dates: new Marks(), titles: new Marks() };
  const readable = blocks.filter((block) => !block.inQuote && !block.inAside);
  const everyDate = new Marks();
  let dateEnd = -1;
  for (const block of readable) {
    const date = block.index > dateEnd ? dateIn(block, page) : undefined;
    if (!date) continue;
    if (block.size < LONGEST_DATE) [dateEnd, block.ownWords] = [block.end, 0];
    everyDate.all.push({ block, strength: 1 });
    const strength = date.time.isExact || /\d:\d\d/.test(date.line) ? 1 : 0.8;
    if (!isOtherEvent(block, date.line)) marks.dates.all.push({ block, time: date.time, strength });
  }
  let authorEnd = -1;
  for (const block of readable) {
    if (block.index <= authorEnd) block.ownWords = 0;
    if (block.size === 0 || block.size > LONGEST_TITLE) continue;
    const author = authorIn(block);
    const isTitle = !author && isTitleLink(block);
    if (!(author ?? isTitle) || everyDate.between(block.index, block.end, 1).length > 0) continue;
    if (author) {
      marks.authors.all.push(author);
      [authorEnd, block.ownWords] = [Math.max(authorEnd, block.end), 0];
    } else
      marks.titles.all.push({ block, text: textOf(block.element), strength: isHeading(block) ? 1 : 0.5 });
  }
  return marks;
}

function dateIn(block: Block, page: Page): { time: PostTime; line: string } | undefined {
  const { element } = block;
  const exact = block.size < LONGEST_DATE ? exactTimeOf(element) : undefined;
  if (exact) return { time: exact, line: block.lines[0] ?? '' };
  const dates = dateReader(page);
  for (const line of block.lines) {
    const time = line.length > 1 && line.length <= 80 && MAY_BE_DATE.test(line) && dates.inText(line);
    if (!time) continue;
    // The time of day is often in an element of its own, and the full date in a tooltip.
    const whole =
      block.size < LONGEST_DATE ? dates.inElement(element, 'a[href]:not(:only-child)') : undefined;
    const wider =
      !line.includes(':') && !whole?.isExact && block.parent && block.parent.size < 40
        ? dates.inElement(block.parent.element)
        : undefined;
    const agrees = (other: PostTime | undefined): PostTime | undefined =>
      other && (other.isExact || element.attribs.title || other.iso.slice(0, 10) === time.iso.slice(0, 10))
        ? other
        : undefined;
    return { time: agrees(wider) ?? agrees(whole) ?? whole ?? time, line };
  }
  return undefined;
}

/** Whether a date is that of joining or editing, by its class or the label before it. */
function isOtherEvent(block: Block, line: string): boolean {
  if (block.hints.isOtherEvent || OTHER_EVENT.test(line)) return true;
  const { parent, previous } = block;
  if (
    parent &&
    parent.size < 70 &&
    parent.index === block.index - 1 &&
    (parent.hints.isOtherEvent || OTHER_EVENT.test(parent.lines[0] ?? ''))
  )
    return true;
  const isLabel = (label: Block | undefined): boolean =>
    label !== undefined &&
    label.size < 25 &&
    /^(?:dt|label|b|strong|span|th)$/.test(label.element.name) &&
    /^\D*$/.test(label.lines[0] ?? '0') &&
    OTHER_EVENT.test(label.lines[0] ?? '');
  const isAfterLabel = isLabel(previous) || (previous === undefined && isLabel(parent?.previous));
  return isAfterLabel || (block.size < 50 && OTHER_EVENT.test(textOf(block.element).split(/\d/, 1)[0] ?? ''));
}

function authorIn(block: Block): TextMark | undefined {
  const { element, hints, parent } = block;
  if (block.size > LONGEST_NAME * 2 || element.name === 'label') return undefined;
  const href = element.name === 'a' ? element.attribs.href : undefined;
  const isProfile =
    href !== undefined && PROFILE.test(href) && NAMES_SOMEONE.test(href) && !NOT_A_PROFILE.test(href);
  const inAuthor = [parent, parent?.parent, parent?.parent?.parent].some(
    (outer) => outer?.hints.isAuthor && outer.size < 200,
  );
  const isNamed = hints.isAuthor && (block.lines.length > 0 || block.end - block.index < 3);
  if (
    !isProfile &&
    !isNamed &&
    !(inAuthor && (href !== undefined || /^(?:b|strong|h\d)$/.test(element.name)))
  )
    return undefined;
  const text = textOf(
    element,
    'button, [class*=Badge], [class*=avatar], [class*=badge], [class*=sr-only], [class*=hidden]',
  ).replace(/^(?:(?:posted )?by|von|par):? |\s*(?:says|said|wrote)?:$/gi, '');
  if (
    !text ||
    text.length > LONGEST_NAME ||
    /^[#\d\s,.]{1,7}$|^\W$/.test(text) ||
    /avatar/i.test(element.attribs.class ?? '')
  )
    return undefined;
  const isOther =
    [block, parent, parent?.parent].some((near) => near?.hints.isOtherEvent && near.size < 200) ||
    OTHER_EVENT.test(parent?.lines[0] ?? '');
  const strength =
    (isProfile ? 0.6 : 0) +
    (isNamed ? 0.4 : inAuthor ? 0.25 : 0) -
    (block.lines.length === 0 && !isProfile ? 0.1 : 0);
  const isDoubtful = isOther || lengthOf(text) === 1;
  return { block, text, strength: isDoubtful ? strength / 4 : strength };
}

function isTitleLink(block: Block): boolean {
  const { name, attribs } = block.element;
  const { href } = attribs;
  if (name !== 'a' || !href || block.weight === 0 || /^(?:#|javascript:|mailto:)/.test(href)) return false;
  if (LEADS_TO_POST.test(href) && block.size < 18) return false;
  return block.size >= 18 || (isHeading(block) && block.size >= 4 && (block.size >= 10 || BOARD.test(href)));
}

function isHeading(link: Block): boolean {
  return [link, link.parent].some(
    (near) =>
      near &&
      (/^(?:h\d|strong|b)$/.test(near.element.name) ||
        /title|subject/i.test(near.element.attribs.class ?? '')),
  );
}
