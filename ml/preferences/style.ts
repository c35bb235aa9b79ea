import { CODE, LINK } from '../text/tokens';

/** Ways of answering that a person can recognise, so that a preference for one can be put into words. */
export const TRAITS = ['length', 'code', 'menus', 'steps', 'explanation', 'link', 'experience'] as const;
export type Trait = (typeof TRAITS)[number];

const SHORT_WORDS = 15;
const LONG_WORDS = 200;

const CODE_SIGNS = /`[^`\n]+`|^[$#] \w|\s--?[a-z][\w-]*|\w\(\)|\b(?:sudo|terminal|command line|shell)\b/gim;
const MENU_SIGNS =
  /\b(?:(?:click|tap|tick|untick|uncheck|drag)(?:s|ed|ing)?|menus?|buttons?|tab|checkbox|dialog|drop-?down|toolbar|icon|settings|preferences)\b|\w (?:-?>|→) [a-z]/gi;
const STEP_SIGNS = /(?:^|\s)\d[.)] |^[-*•] |\b(?:step \d|first,|then|next,|after that|finally)/gim;
const EXPLANATION_SIGNS =
  /\b(?:because|the reason|caused by|due to|(?:which|this|that) means|(?:that|this|which) is why|that's why|therefore|in other words|what happens)\b/gi;
const EXPERIENCE_SIGNS =
  /\b(?:work(?:s|ed) for me|in my (?:case|experience)|i(?:'ve)? (?:had|use|used|found|did|fixed|solved|ended up)|mine)\b/gi;

/** How much of each trait a text has, from 0 to 1. */
export function styleOf(text: string, tokens: readonly string[]): Float32Array {
  const count = (signs: RegExp): number => text.match(signs)?.length ?? 0;
  // One sign can be chance, and a fourth tells little more than a third.
  const saturated = (signs: number): number => 1 - 0.4 ** signs;
  const words = Math.min(LONG_WORDS, Math.max(SHORT_WORDS, count(/\S+/g)));
  const style: Record<Trait, number> = {
    length: Math.log(words / SHORT_WORDS) / Math.log(LONG_WORDS / SHORT_WORDS),
    code: saturated(count(CODE_SIGNS) + (tokens.includes(CODE) ? 2 : 0)),
    menus: saturated(count(MENU_SIGNS)),
    steps: saturated(Math.max(0, count(STEP_SIGNS) - 1)),
    explanation: saturated(count(EXPLANATION_SIGNS)),
    link: Number(tokens.includes(LINK)),
    experience: saturated(count(EXPERIENCE_SIGNS)),
  };
  return Float32Array.from(TRAITS, (trait) => style[trait]);
}
