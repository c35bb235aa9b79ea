/** Recognises responses that are not what was asked for, whatever their status. */
import type { Ending } from '#core/outcomes';
import { selectOne, textOf } from '../read/dom';
import { headOf } from '../read/head';
import type { Page } from '../read/page';

const LOGIN_WORD = '(?:log-?[io]n|sign[-_]?in|sso|authorize)';
// A whole step of the route or a whole value, so that a thread called "cannot-login" is none.
const LOGIN_ADDRESS = new RegExp(`[/=?](?:wp-|user-?)?${LOGIN_WORD}(?:\\.\\w+)?(?:/?$|/?[?&;]|/\\D)`, 'i');

export function isLoginAddress({ pathname, search }: URL): boolean {
  return LOGIN_ADDRESS.test(pathname + search) && !/\/\d+(?:\/|$)/.test(pathname);
}

const CHALLENGE_TITLE =
  /^(?:just a moment|attention required|one (?:more step|moment, please)|checking your browser|please wait|security check|access denied|(?:human|bot) verification|are you (?:a )?(?:human|robot)|making sure you.re not a bot|verifying|ddos-guard|pardon our interruption|client challenge)/i;
const CHALLENGE_WORDS =
  /checking (?:your browser|if the site connection)|verify(?:ing)? (?:that )?you(?: are|.re) (?:a )?human|enable javascript and cookies to continue|complete the (?:captcha|security check)/i;
const CHALLENGE_PARTS =
  '#challenge-form, #challenge-running, #cf-challenge-running, #anubis_challenge, #px-captcha, .cf-turnstile, .h-captcha, .g-recaptcha, iframe[src*=captcha], iframe[src*=_Incapsula_]';
/** A forum's own pages have menus. A thread about such a challenge has them too. */
const MOST_CHALLENGE_LINKS = 8;

export function isChallenge(page: Page): boolean {
  let links = 0;
  for (const { name } of page.elements) if (name === 'a' && ++links > MOST_CHALLENGE_LINKS) return false;
  if (page.json !== undefined) return false;
  const words = textOf(page.document);
  return (
    words.length < 2000 &&
    (CHALLENGE_TITLE.test(headOf(page).title) ||
      CHALLENGE_WORDS.test(words) ||
      (selectOne(page, CHALLENGE_PARTS) !== undefined && !selectOne(page, 'textarea, input[type=password]')))
  );
}

const LOGIN_TITLE =
  /\b(?:log ?[io]n|sign ?in|anmelden|connexion|iniciar sesi|accedi|inloggen)|вход|登录|ログイン/i;
/** Ordinary pages ask guests to log in too, but to reply or to see attachments. These ask it for the page itself. */
const THIS_PAGE =
  '(?:view|see|read|access|visit) (?:this|that|the requested)(?: (?:page|forum|board|topic|thread|discussion|area|section)|[.!])';
const LOGIN_WORDS = new RegExp(
  [
    `(?:log(?:ged)?|sign(?:ed)?)[ -]?in(?: or \\w+(?: up)?)? (?:in order )?to (?:${THIS_PAGE}|do that)`,
    `(?:permission|not authori[sz]ed|not allowed) to ${THIS_PAGE}`,
    'off limits to you|only registered members are allowed',
  ].join('|'),
  'i',
);
const UNSEEN =
  'template, noscript, [hidden], .hidden, .d-none, [style*="display:none"], [style*="display: none"]';
const LOGIN_JSON = /not_logged_in|invalid_access|not-authori[sz]ed|permission_denied|not_authenticated/;
const MISSING_WORDS =
  /(?:requested|specified|this|that) (?:thread|topic|discussion) (?:does ?n.t|does not|could not be|no longer|was|has been) (?:exists?|found|deleted|removed)|invalid thread specified|(?:thread|topic|discussion) not found/i;

/** Why a page without posts has none, if it says. A login box in a site's header is not enough. */
export function excuseOf(page: Page): Ending | undefined {
  if (page.json !== undefined)
    return page.source.length < 2000 && LOGIN_JSON.test(page.source) ? { outcome: 'needs-login' } : undefined;
  const words = textOf(page.document, UNSEEN);
  if (MISSING_WORDS.test(words)) return { outcome: 'not-found' };
  const hasForm = selectOne(page, 'input[type=password]') !== undefined;
  const isBareForm = words.length < 100 && !page.elements.some(({ name }) => name === 'script');
  const isLogin = hasForm
    ? LOGIN_WORDS.test(words) || LOGIN_TITLE.test(headOf(page).title) || isBareForm
    : LOGIN_WORDS.test(words) && selectOne(page, 'a[href*=login], a[href*=signin]') !== undefined;
  return isLogin ? { outcome: 'needs-login' } : undefined;
}

/** Reads a robots meta element or an X-Robots-Tag, where `name:` limits what follows to one crawler. */
export function saysNoindex(directives: string | undefined): boolean {
  let isForUs = true;
  for (const directive of directives?.toLowerCase().split(',') ?? []) {
    const [, name, rule = ''] = /^\s*(?:([\w-]+)\s*:)?(.*)$/s.exec(directive) ?? [];
    if (name && /^(?:max-|unavailable_after)/.test(name)) continue;
    if (name) isForUs = name === 'unbury';
    if (isForUs && /\b(?:noindex|none)\b/.test(rule)) return true;
  }
  return false;
}

export function hasNoindexMeta(page: Page): boolean {
  return page.elements.some(
    ({ name, attribs }) =>
      name === 'meta' && /^(?:robots|unbury)$/i.test(attribs.name ?? '') && saysNoindex(attribs.content),
  );
}
