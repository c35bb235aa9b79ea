/** Finds the forum's own id of each post, and its permalink. */
import { webUrl, withoutFragment, withoutSession } from '../addresses';
import type { Page } from '../page';
import { holds, type Block } from './outline';
import type { Slot } from './slots';

const POST_WORD = '(?:post|message|msg|comment|reply|answer|question|entry|pid|node)';
const NUMBERED = new RegExp(`^((?:[a-z_-]*${POST_WORD}[a-z_-]*|[pmc][_-]?))(\\d+)$|^()(\\d{4,})$`, 'i');
const CODED = new RegExp(`^((?:${POST_WORD}|c|t1)[_-])(?=[a-z]*\\d|[a-z]{6}$)([\\da-z-]{5,40})$`);
const ID_ATTRIBUTE = new RegExp(`^data-(?:(?:[a-z]+-)?${POST_WORD}[_-]?u?id|pid|id)$`);
const ID_CLASS = new RegExp(`(?:^|\\s)(${POST_WORD}-)(\\d+)(?:\\s|$)`);
/** Numbers that count posts or name their writers. */
const NOT_AN_ID = /count|index|position|num|rank|user|author|parent|level|depth|thread|topic/i;
const OPENING = /^(?:discussion|topic|thread)[_-]?\d+$/i;
const MOST_SEARCHED = 60;

interface Label {
  id: string;
  /** What a link's fragment may name. */
  anchor?: string;
}

/** By the place where they were found, outermost first. */
function labelsOf({ body, box, ceiling, from }: Slot, blocks: Block[]): Map<string, Label> {
  const ancestors: Block[] = [];
  for (let block: Block | undefined = body; block && holds(ceiling, block); block = block.parent)
    ancestors.push(block);
  const inBox = ancestors.filter((block) => holds(box, block)).reverse();
  const header = blocks.slice(
    box.index,
    Math.min(
      box === body || box.index + 1 === body.index ? Math.min(body.index + 4, body.end + 1) : body.index,
      box.index + MOST_SEARCHED,
    ),
  );
  const outside = [
    ...ancestors.slice(inBox.length, inBox.length + 3),
    ...(box.previous && box.previous.index >= from
      ? blocks.slice(box.previous.index, Math.min(box.index, box.previous.index + MOST_SEARCHED))
      : []),
  ];
  const labels = new Map<string, Label>();
  const add = (place: string, label: Label): void =>
    void (labels.has(place) || NOT_AN_ID.test(place) || labels.set(place, label));
  for (const block of [...inBox, ...header, ...outside]) {
    const isAround = holds(block, body);
    for (const [name, value] of Object.entries(block.element.attribs)) {
      if (name === 'id' || name === 'name') {
        const match = NUMBERED.exec(value) ?? (isAround && /\d|^c_/.test(value) ? CODED.exec(value) : null);
        if (match) add(`#${match[1] ?? ''}`, { id: match[2] ?? match[4] ?? '', anchor: value });
      } else if (isAround && name === 'class') {
        const match = ID_CLASS.exec(value);
        if (match?.[2]) add(`.${match[1]}`, { id: match[2] });
      } else if (isAround && ID_ATTRIBUTE.test(name) && /^[\w-]{1,40}$/.test(value)) add(name, { id: value });
    }
  }
  for (const { element } of [...header, ...outside]) {
    const anchor = element.attribs.href?.split('#')[1] ?? '';
    const match = NUMBERED.exec(anchor);
    if (match) add(`#${match[1] ?? ''}`, { id: match[2] ?? match[4] ?? '', anchor });
  }
  // An opening post may go by its thread's number, which a reply could have too.
  const opening =
    labels.size === 0 &&
    inBox.find(({ element }) => OPENING.test(element.attribs.id ?? ''))?.element.attribs.id;
  if (opening) labels.set('opening', { id: opening, anchor: opening });
  return labels;
}

export function identify(slots: Slot[], blocks: Block[], page: Page): { id?: string; url?: string }[] {
  const labels = slots.map((slot) => labelsOf(slot, blocks));
  const columns = new Map<string, string[]>();
  for (const [place, { id }] of labels.flatMap((own) => [...own]))
    if (!columns.get(place)?.push(id)) columns.set(place, [id]);
  // A value that two posts share names something else.
  const counts = new Map(
    [...columns].map(([place, ids]) => [place, new Set(ids).size === ids.length ? ids.length : 0]),
  );
  return slots.map((slot, at) => {
    let label: Label | undefined;
    let most = 0;
    for (const [place, option] of labels[at] ?? []) {
      const count = counts.get(place) ?? 0;
      if (count > most) [label, most] = [option, count];
    }
    return label ? { id: label.id, url: permalinkOf(slot, label, blocks, page) } : {};
  });
}

const ACTION =
  /(?:^|[/?&=])(?:\w*quote|(?:new)?reply(?!\/\d)|report|edit\w*|like|react\w*|vote|share|login|print|flag|bookmark|timeline|revisions)(?:$|[/?&=.])/i;

function permalinkOf(
  { body, from, box }: Slot,
  { id, anchor }: Label,
  blocks: Block[],
  page: Page,
): string | undefined {
  const { host } = new URL(page.url);
  const namesPost = new RegExp(`(?<![\\d])${id}(?![\\d])`);
  const before = blocks.slice(Math.max(from, body.index - MOST_SEARCHED * 2), body.index).reverse();
  for (const { element } of [
    ...before,
    ...blocks.slice(body.end + 1, Math.min(box.end + 1, body.end + MOST_SEARCHED)),
  ]) {
    const { href } = element.attribs;
    if (element.name !== 'a' || !href?.includes(id) || ACTION.test(href.replace(/#.*/, ''))) continue;
    const url = webUrl(href, page.url.includes('#') || href.startsWith('#') ? page.url : page.baseUrl);
    const last = url && (url.hash || (id.length > 2 || href.endsWith(id) ? url.pathname + url.search : ''));
    if (url?.host === host && namesPost.test(last ?? '')) return withoutSession(url.href);
  }
  return anchor && `${withoutFragment(withoutSession(page.url))}#${anchor}`;
}
