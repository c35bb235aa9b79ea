/** Every way in which a fetch can end, and what follows from it. */

export interface OutcomeFacts {
  /** Completes "This page ..." and, after a semicolon, gives the remedy. */
  sentence: string;
  /** `soon` within the same crawl, a few times; `later` in the next crawl. */
  retry?: 'soon' | 'later';
  /** How far it counts towards giving up on the forum, which happens at `TROUBLE_LIMIT` with no success between. */
  trouble?: number;
  /** The forum has withdrawn the thread, so it leaves the search. */
  isWithdrawn?: true;
}

export const TROUBLE_LIMIT = 60;

const FACTS = {
  read: { sentence: 'was read' },
  unchanged: { sentence: 'has not changed since the last visit' },
  'left-out': { sentence: 'is in a board that is left out; change the settings to include it' },
  moved: { sentence: 'leads to another thread, which is stored in its place' },
  'cut-short': {
    sentence: 'was stored without a later page that was missing or empty; retry it later',
  },
  'not-found': { sentence: 'does not exist on the forum; check the address', isWithdrawn: true },
  'needs-login': {
    sentence: 'needs a login; give the forum a cookie or header of your own in the admin pages',
    isWithdrawn: true,
  },
  noindex: {
    sentence: "asks not to be indexed; only the forum's owner can change that",
    isWithdrawn: true,
  },
  'forbidden-by-robots': {
    sentence: "is forbidden by robots.txt; ask the forum's owner to allow Unbury",
    retry: 'later',
  },
  'robots-unreachable': {
    sentence: 'may not be fetched while robots.txt fails to load; try again later',
    retry: 'soon',
    trouble: 12,
  },
  challenge: {
    sentence: "is blocked by a challenge for browsers; ask the forum's owner to let Unbury through",
    retry: 'later',
    trouble: 20,
  },
  blocked: {
    sentence: "was refused by the server; ask the forum's owner to let Unbury through",
    retry: 'later',
    trouble: 6,
  },
  'rate-limited': {
    sentence: 'was refused as one request too many; try again later, or with a longer delay',
    retry: 'soon',
    trouble: 6,
  },
  'server-error': { sentence: 'failed on the server; try again later', retry: 'soon', trouble: 6 },
  unreachable: {
    sentence: 'cannot be reached; check the address and that the site is up',
    retry: 'soon',
    trouble: 12,
  },
  'timed-out': { sentence: 'took too long to arrive; try again later', retry: 'soon', trouble: 20 },
  'too-large': { sentence: 'is too large to read; check the address' },
  'too-many-redirects': { sentence: 'redirects without end; check the address in a browser without cookies' },
  'redirected-away': { sentence: 'redirects to another site; if the forum has moved, add its new address' },
  'unsafe-address': {
    sentence:
      'leads to a private or reserved network address; a forum on your own network must be added by its own address',
    trouble: 12,
  },
  'not-a-page': { sentence: 'is not HTML; give the address of a page of the forum' },
  'needs-browser': {
    sentence:
      'is built by JavaScript and no browser could be started; install Chromium or set UNBURY_BROWSER',
    retry: 'later',
    trouble: TROUBLE_LIMIT,
  },
  'nothing-found': {
    sentence:
      'was fetched and showed no posts or threads; check that this is a forum, or choose another engine',
    trouble: 1,
  },
  unreadable: { sentence: 'could not be read; choose another engine, or report it as a fault', trouble: 1 },
} satisfies Record<string, OutcomeFacts>;

export type Outcome = keyof typeof FACTS;
export const OUTCOMES = Object.keys(FACTS) as [Outcome, ...Outcome[]];

export function factsOf(outcome: Outcome): OutcomeFacts {
  return FACTS[outcome];
}

export function outcomesWhere(test: (facts: OutcomeFacts) => unknown): Outcome[] {
  return OUTCOMES.filter((outcome) => test(FACTS[outcome]));
}

export const SUCCESSES: readonly Outcome[] = ['read', 'unchanged', 'left-out', 'moved'];

export interface Ending {
  outcome: Outcome;
  /** A few words of ours, such as "HTTP 502". */
  detail?: string;
}

const PLURALS: Record<string, string> = { is: 'are', was: 'were', has: 'have', does: 'do' };

/** One sentence about a subject, such as an address or "12 pages". */
export function describeEnding(
  subject: string,
  { outcome, detail }: Ending,
  { isPlural = false } = {},
): string {
  const [singular = '', remedy] = FACTS[outcome].sentence.split('; ');
  const cause = isPlural
    ? singular.replace(/^\w+s\b/, (verb) => PLURALS[verb] ?? verb.slice(0, -1))
    : singular;
  return `${subject} ${cause}${detail ? ` (${detail})` : ''}${remedy ? `; ${remedy}` : ''}.`;
}
