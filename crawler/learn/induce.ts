/** Finds the pattern that a group of like links share. */
import type { LinkPattern } from '#core/crawl';
import { splitAddress } from './patterns';

const ANY_STEP = '[^/?]+';
const ANY_STEPS = `(?:/${ANY_STEP})+`;
/** In a smaller group, a number in a slug may pass for an id by chance. */
const SURE_GROUP = 3;
const LEAST_DISTINCT_IDS = 0.8;
const ID_PREFIX = /^(?:[a-z]{0,2}|thread|topic|forum|board)[-_]?$/i;

export interface Surroundings {
  /** The crawl's first page, whose steps are the same all over the forum. */
  start: URL;
  /** The page that holds the links. Its own steps may name one board among many. */
  page: URL;
}

/** Each step keeps the separator before it. */
export function stepsOf(url: URL): string[] {
  return splitAddress(url).route.match(/[/?]+[^/?]+/g) ?? [];
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

interface IdForm {
  source: string;
  distinct: number;
  /** Letters that mark the id, such as the `t` of `slug-t12.html`. */
  mark: string;
}

/** How these values hold an id, if they all do in the same way. `any` matches one of their characters. */
function idFormOf(values: string[], any: string): IdForm | undefined {
  const rest = `(?:(?!\\d)${any}+)?`;
  const forms: [RegExp, (mark: string, ending: string) => string][] = [
    [/^()(\d+)()$/, () => '(\\d+)'],
    [/^(\D{0,20})(\d+)()(?:[-_.,;/].*)?$/, (mark) => `${escaped(mark)}(\\d+)${rest}`],
    [
      /[-_.,]([a-z]{0,6})(\d+)(\.\w{3,4}|)$/i,
      (mark, ending) => `(?:${any}*[-_.,])?${mark}(\\d+)${mark ? rest : escaped(ending)}`,
    ],
  ];
  for (const [index, [form, sourceOf]] of forms.entries()) {
    const found = values.map((value) => form.exec(value));
    const [, mark = '', , ending = ''] = found[0] ?? [];
    if (!found.every((parts) => parts?.[1] === mark && parts[3] === ending)) continue;
    if (index === 1 && values.length < SURE_GROUP && !ID_PREFIX.test(mark)) continue;
    const distinct = new Set(found.map((parts) => parts?.[2])).size;
    if (distinct >= values.length * LEAST_DISTINCT_IDS)
      return { source: sourceOf(mark, ending), distinct, mark };
  }
  return undefined;
}

/** The links have as many steps, and the same parameters. Without a fixed word, only its slots tell the pattern. */
export function inducePattern(urls: URL[], around: Surroundings, kind: 'board' | 'thread'): LinkPattern {
  const stepLists = urls.map(stepsOf);
  const pairLists = urls.map((url) => new Map(splitAddress(url).pairs));
  const [steps = []] = stepLists;
  const names = [...(pairLists[0]?.keys() ?? [])];
  const textOf = (step: string): string => step.replace(/^[/?]+/, '');
  const stepValues = steps.map((_, index) => stepLists.map((list) => textOf(list[index] ?? '')));
  const pairValues = names.map((name) => pairLists.map((pairs) => pairs.get(name) ?? ''));
  const startSteps = stepsOf(around.start);
  const pageSteps = stepsOf(around.page);
  const isSame = (values: string[]): boolean => values.every((value) => value === values[0]);

  const isFixed = stepValues.map((values, index) => {
    const [step = '', value = ''] = [steps[index], values[0]];
    if (!isSame(values)) return false;
    const isLast = index === steps.length - 1;
    if (isLast ? names.length > 0 && !/^\d|-/.test(value) : /\.\w{2,4}$/.test(value)) return true;
    if (isLast && urls.length === 1) return false;
    if (startSteps[index] === step) return !/^\d|[-.]\d+$/.test(value);
    if (kind === 'thread' && pageSteps.includes(step) && index > 0) return false;
    return urls.length > 1 ? !/\d/.test(value) : /^[a-z]+$/i.test(value);
  });

  // The id is what differs most. Among equals it is the last, since a board's comes before a thread's.
  const forms = [
    ...stepValues.map((values, index) => (isFixed[index] ? undefined : idFormOf(values, '[^/?]'))),
    ...pairValues.map((values, index) =>
      /^(?:page|start|offset)$/i.test(names[index] ?? '') ? undefined : idFormOf(values, '.'),
    ),
  ];
  const most = Math.max(0, ...forms.map((form) => form?.distinct ?? 0));
  const idAt = forms.findLastIndex((form) => form?.distinct === most);
  const id = forms[idAt];

  // Where threads lie below their board's own address, boards of any depth may come before them.
  const shared = pageSteps.findIndex((step, index) => step !== startSteps[index]);
  const isBelowBoard =
    kind === 'thread' &&
    shared >= 0 &&
    pageSteps.length < steps.length &&
    pageSteps.every((step, index) => step === steps[index]);
  const words: string[] = [];
  let route = '';
  for (const [index, step] of steps.entries()) {
    const separator = escaped(step.slice(0, step.length - textOf(step).length));
    if (isBelowBoard && index >= shared && index < pageSteps.length)
      route += index === shared ? ANY_STEPS : '';
    else if (index === idAt) route += separator + id?.source;
    else if (id && index > idAt)
      route += `(?:${separator}${isFixed[index] ? escaped(textOf(step)) : ANY_STEP})?`;
    else if (isFixed[index]) {
      route += escaped(step);
      if (startSteps[index] !== step || index === steps.length - 1 || step.includes('.'))
        words.push(textOf(step));
    } else route += separator + ANY_STEP;
  }
  // Sub-boards lie below their parents.
  if (kind === 'board' && !id && names.length === 0 && !isFixed.at(-1)) route += `(?:/${ANY_STEP})*`;

  const parameters: LinkPattern['parameters'] = {};
  for (const [index, name] of names.entries()) {
    const values = pairValues[index] ?? [];
    const [value = ''] = values;
    const isWord =
      isSame(values) &&
      /^\D+$/.test(value) &&
      !around.page.search.includes(`${name}=${value}`) &&
      (urls.length > 1 || id);
    const isId = steps.length + index === idAt;
    parameters[name] = isId
      ? (id?.source ?? null)
      : isWord
        ? escaped(value)
        : id || isSame(values)
          ? null
          : '.+';
    if (isId || isWord) words.push(isId ? name : value);
  }
  if (id?.mark) words.push(id.mark);
  const isLoose =
    isBelowBoard && !id ? true : words.length === 0 && (!id || isBelowBoard || !isFixed.includes(true));
  return { name: words.join('/'), route, parameters, ...(isLoose && { slots: [] }) };
}
