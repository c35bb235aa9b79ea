/** What an element's class and id say about it. Themes differ in everything but the words that they use. */
import { SIGNATURE } from '../bodyParts';

export interface Hints {
  /** The class names without their numbers, which differ from post to post. */
  tokens: string[];
  /** From 0 to 1: how much the name sounds like a post's body. */
  body: number;
  isPost: boolean;
  isAuthor: boolean;
  isQuote: boolean;
  isSignature: boolean;
  /** Buttons, votes and the like. */
  isControls: boolean;
  /** Sidebars, menus and lists of other threads. */
  isAside: boolean;
  /** About someone or some time other than the post's own. */
  isOtherEvent: boolean;
}

const POST = /post|message|msg|comment|repl(?:y|ies)|answer|question|topic|thread|discussion|beitrag/;
const BODY = /body|content|text|txt|prose|markdown|cooked|message|msg|\bmd\b/;
const AUTHOR =
  /author|user ?name|nick|poster|creator|display ?name|member ?name|user ?link|\buser$|\bname$|byline/;
const NOT_A_NAME =
  /avatar|photo|title|rank|role|badge|signature|location|group|icon|flair|\b(?:stat|count|date|time)/;
const CONTROLS =
  /\b(?:actions?|options|buttons|controls|toolbar|tools|share|sharing|reactions?|votes?|voting|likes|footer|menu|tags)\b/;
const ASIDE =
  /sidebar|side bar|\b(?:related|similar|recommend\w*|trending|popular|navbar|breadcrumbs?|cookie\w*|modal|popup|notices?|alert|pagination|pager|login)\b/;
const OTHER_EVENT =
  /\b(?:edit(?:ed|or)?|modified|updated|join\w*|regist\w*|last\w*|latest|liked?|likes|reactions?|thanks|mention\w*)\b/;

const MOST_REMEMBERED = 20_000;
const MOST_TOKENS = 6;
const remembered = new Map<string, Hints>();

export function hintsOf(names: string): Hints {
  let hints = remembered.get(names);
  if (!hints) {
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    // A slice of a page's source would keep the whole page in memory.
    const copy = Buffer.from(names).toString();
    remembered.set(copy, (hints = readNames(copy)));
  }
  return hints;
}

function readNames(names: string): Hints {
  const tokens = names.replace(/\d+/g, '').split(/\s+/).filter(Boolean);
  const phrases = tokens.map((token) =>
    token
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replace(/[^a-z]+/gi, ' ')
      .trim()
      .toLowerCase(),
  );
  // "has-signature" and "no-sidebar" describe a state, not the element.
  const own = phrases.filter((phrase) => !/\b(?:has|no|and|with|without|is|not|show|hide)\b/.test(phrase));
  const any = (pattern: RegExp): boolean => own.some((phrase) => pattern.test(phrase));
  const isNamedBody = own.some((phrase) => BODY.test(phrase.replace(POST, '')) && POST.test(phrase));
  return {
    tokens: [...new Set(tokens)].slice(0, MOST_TOKENS),
    body:
      isNamedBody || any(/^(?:text|article body|comment text)$|user ?content|rich ?text|prose|markdown/)
        ? 1
        : any(/(?:body|content|text|message|md)$/)
          ? 0.5
          : 0,
    isPost: any(POST),
    isAuthor: own.some((phrase) => AUTHOR.test(phrase) && !NOT_A_NAME.test(phrase)),
    isQuote: any(/quote\b/) && !any(/select|multi/),
    isSignature: SIGNATURE.test(own.join(' ')),
    isControls: any(CONTROLS),
    // A post may have a sidebar of its own, with its writer in it.
    isAside: own.some((phrase) => ASIDE.test(phrase) && !/(?:post|message|user|author) ?side/.test(phrase)),
    isOtherEvent: any(OTHER_EVENT),
  };
}
