import type { Post, Quote } from '#core/thread';

const QUOTED = /^\s{0,4}>/;
/** "On Monday, Ann <ann@example.org> wrote:", in the commonest languages. */
const ATTRIBUTION = /\b(?:wrote|writes|said|schrieb|écrit|escribió|scritto|schreef)\b.*:\s*$/i;
const DATE_LEAD = /^(?:On|Am|Le|El|Il|Op) /;
/** Outlook puts the whole earlier message below such a line, unmarked. */
const EARLIER_MESSAGE = /^-{2,} ?Original Message ?-{2,}|^(?:_{20,}\n)?From: .+\n(?:Sent|Date): /im;
/** The writer's signature, the list's footer, and Pipermail's note of a removed attachment. */
const SIGNATURE = /^(?:-- ?|_{20,}|-{10,} next part -{10,})$/m;

/** Parts a plain-text message into the writer's own words and what they quote. */
export function readMailText(message: string): Pick<Post, 'text' | 'quotes'> {
  const whole = message.replace(/\r\n?/g, '\n');
  const earlierAt = whole.search(EARLIER_MESSAGE);
  const [written = ''] = (earlierAt < 0 ? whole : whole.slice(0, earlierAt)).split(SIGNATURE, 1);
  const own: string[] = [];
  const quotes: Quote[] = [];
  let quote: Quote | undefined;
  for (const line of written.split('\n')) {
    if (!QUOTED.test(line)) {
      quote = undefined;
      own.push(line);
      continue;
    }
    // Replies between the lines quote the same person again and again.
    if (!quote) quotes.push((quote = { author: takeAttribution(own) ?? quotes.at(-1)?.author, text: '' }));
    // What the quoted message itself quoted is left out.
    if (!/^\s*>\s*>/.test(line) && !ATTRIBUTION.test(line)) quote.text += `${line.replace(/^\s*> ?/, '')}\n`;
  }
  if (earlierAt >= 0) quotes.push({ text: whole.slice(earlierAt).replace(/^.*?\n\n/s, '') });
  const kept = quotes.map(({ author, text }) => ({ author, text: text.trim() })).filter(({ text }) => text);
  return {
    text: own
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    quotes: kept.length > 0 ? kept : undefined,
  };
}

/** Removes the line, often wrapped into two, that introduces a quote, and returns the name in it. */
function takeAttribution(own: string[]): string | undefined {
  const last = own.findLastIndex((line) => line.trim() !== '');
  if (!ATTRIBUTION.test(own[last] ?? '')) return undefined;
  const isWrapped = !DATE_LEAD.test(own[last] ?? '') && DATE_LEAD.test(own[last - 1] ?? '');
  const line = own.splice(isWrapped ? last - 1 : last).join(' ');
  const afterDate = line.replace(/<[^>]*>/g, '').replace(/^.*\d(?: ?[AP]M)?(?: [A-Z]{2,4}\b)?,?/, '');
  const name = afterDate
    .replace(/\b(?:wrote|writes|said|schrieb|a écrit|escribió|ha scritto|schreef)\b|[":,]/gi, '')
    .trim();
  return name && !name.includes('@') ? name : undefined;
}
