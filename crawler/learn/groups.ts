/** Sorts a page's links into groups that probably lead to one kind of page, and rates them. */
import type { Page } from '../read';
import { stepsOf } from './induce';
import { hasWords, isInFrame, linksOf, slotOf, type Link } from './links';
import { splitAddress } from './patterns';

export interface Group {
  links: Link[];
  slot: string;
  isInFrame: boolean;
  /** How much it looks like a list of threads or boards. */
  promise: number;
}

const PERSON_WORD =
  'u|users?|members?|memberlist|(?:view|show|user)?profile|people|authors?|account|showuser';
/** Whole steps, script names, parameters or values that name something other than a board or a thread. */
const OTHER_PAGE = new RegExp(
  `^(?:${[
    PERSON_WORD,
    'groups?|badges?|online|who(?:sonline|posted)?',
    'log-?[io]n|log-?out|sign-?(?:in|up|out)|register|compose|posting|new-?(?:reply|thread|topic|post)|reply|edit|report|subscribe',
    'search|tags?|tagged|calendar|events?|feeds?|rss|atom|print-?(?:thread|topic|page|view)?|attachments?|downloads?|stats|faq|privacy|terms|contact',
    'sort(?:_?by)?|order(?:_?by)?|last-?(?:post|reply)|unread|goto|markread',
  ].join('|')})$`,
  'i',
);
const FILE = /\.(?:rss|xml|json|atom|txt|pdf|zip|gz|png|jpe?g|gif|webp|svg|css|js|mp[34])$/i;
const PERSON_CLASS = /user|author|avatar|member|profile|poster/i;
const PERSON_PATH = new RegExp(`/(?:@|(?:${PERSON_WORD})/[^/]+/?$)`, 'i');
const MOST_LINKS = 15;
const MOST_WORDS = 5;
const LETTERS_A_WORD = 6;
const FRAME_DISCOUNT = 0.15;

/** Profiles, print views, sort orders, calendars and the like. What the start's own address holds is no sign. */
function isOtherPage(url: URL, start: URL): boolean {
  const wordsOf = (address: URL): string[] => [
    ...stepsOf(address).map((step) => step.replace(/^[/?]+|\.\w{2,4}$/g, '')),
    // `u=12` is as likely a board as a member.
    ...splitAddress(address)
      .pairs.flat()
      .filter((word) => word.length > 1),
  ];
  const own = new Set(wordsOf(start));
  return FILE.test(url.pathname) || wordsOf(url).some((word) => OTHER_PAGE.test(word) && !own.has(word));
}

export function isPerson({ element, url }: Link): boolean {
  return PERSON_CLASS.test(element.attribs.class ?? '') || PERSON_PATH.test(url.pathname);
}

/** What lies below a board's address without being a sub-board. A board itself may well be called "events" or "faq". */
export function isBoardTool({ pathname }: URL): boolean {
  return (
    FILE.test(pathname) ||
    /\/(?:feed|rss|atom|print|new|new-?(?:thread|topic)|post|subscribe|watch|mark-?read)\/?$/i.test(pathname)
  );
}

export function groupsOf(page: Page, start: URL): Group[] {
  const groups = new Map<string, { slot: string; isInFrame: boolean; links: Map<string, Link> }>();
  for (const link of linksOf(page)) {
    const { url } = link;
    // A fragment marks a permalink.
    if (!hasWords(link) || link.hasFragment || url.href === page.url || url.href === start.href) continue;
    if (isPerson(link) || isOtherPage(url, start)) continue;
    const [slot, isFramed, steps] = [slotOf(link), isInFrame(link), stepsOf(url)];
    const names = splitAddress(url).pairs.map(([name]) => name);
    const hasNumber = /\d/.test(url.pathname + url.search);
    const script = steps.find((step) => /\.(?:php|aspx?|cgi|pl|jsp|cfm)$/.test(step));
    // The entries of a menu are alike in place only.
    const single = isFramed && !hasNumber && steps.length < 2 ? url.href : '';
    // Where all pages are files in one folder, the letters beside the number tell their kinds apart.
    const mark = /^[/?]+([a-z]*)\d|[-_.,]([a-z]{1,2})\d+(?:\.\w+)?$/i.exec(steps.at(-1) ?? '')?.slice(1);
    const key = JSON.stringify([slot, isFramed, steps.length, names, script, mark, single]);
    const group = groups.get(key) ?? { slot, isInFrame: isFramed, links: new Map<string, Link>() };
    if (!group.links.has(url.href)) group.links.set(url.href, link);
    groups.set(key, group);
  }
  return [...groups.values()].map((group) => {
    const links = [...group.links.values()];
    const words = links.reduce(
      (sum, { text }) => sum + Math.min(MOST_WORDS, Buffer.byteLength(text) / LETTERS_A_WORD),
      0,
    );
    const promise =
      Math.min(links.length, MOST_LINKS) * (words / links.length) * (group.isInFrame ? FRAME_DISCOUNT : 1);
    return { ...group, links, promise };
  });
}
