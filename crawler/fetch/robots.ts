import { LRUCache } from 'lru-cache';
import robotsParser from 'robots-parser';

const PRODUCT = 'Unbury';
/** RFC 9309, 2.5: a crawler may stop reading after 500 KiB. */
const ROBOTS_CHARACTERS = 512 * 1024;
/** A forum that asks for more than this between requests does not want to be crawled. */
export const LONGEST_CRAWL_DELAY_MS = 300_000;

export interface Robots {
  text: string;
  allows(url: string): boolean;
  delayMs: number;
  sitemaps: string[];
}

export function userAgent(contact: string | undefined): string {
  return `${PRODUCT}/0.1 (forum search crawler${contact ? `; +${contact}` : ''})`;
}

const parsed = new LRUCache<string, Robots>({ max: 500 });

export function parseRobots(origin: string, source: string): Robots {
  const text = source.slice(0, ROBOTS_CHARACTERS);
  const known = parsed.get(origin);
  if (known?.text === text) return known;
  const address = `${origin}/robots.txt`;
  const extensions = robotsParser(address, text);
  // RFC 9309, 2.2.4: other lines must not end a group, as they do for the parser.
  const ruleLines = text
    .split(/[\r\n]+/)
    .filter((line) => /^\s*(?:user-agent|(?:dis)?allow)\s*:/i.test(line));
  const rules = robotsParser(address, withPlainCharacters(ruleLines.join('\n')));
  const robots: Robots = {
    text,
    allows: (url) => text === '' || rules.isAllowed(withPlainCharacters(url), PRODUCT) === true,
    delayMs: Math.max(0, extensions.getCrawlDelay(PRODUCT) ?? 0) * 1000,
    sitemaps: extensions.getSitemaps(),
  };
  parsed.set(origin, robots);
  return robots;
}

/** RFC 9309, 2.2.2: `%7E` and `~` are the same, which the parser leaves to its caller. */
function withPlainCharacters(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, (escape) => {
    const character = decodeURIComponent(escape);
    return /[\w.~-]/.test(character) ? character : escape;
  });
}
