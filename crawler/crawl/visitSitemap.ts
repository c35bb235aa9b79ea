import { Parser } from 'htmlparser2';
import { decompress } from '../fetch/exchange';
import { SITEMAP_BYTES } from '../fetch/limits';
import { Refusal } from '../fetch/refusal';
import type { ListedThread } from '../read';
import { exactTime } from '../read/dates';
import type { Guide } from './guide';
import { checkStatus, validatorsOf, type Loader } from './loader';
import type { SitemapFindings, SitemapVisit, VisitResult } from './visits';

/** The protocol's own limit. */
const MOST_ENTRIES = 50_000;
const DEEPEST_ELEMENT = 20;
const GZIP_MAGIC = 0x1f;
const THREAD_SITEMAP = /topic|thread|discussion|question/i;
const OTHER_SITEMAP = /user|member|author|profile|tag|taxonom|categor|repl(?:y|ies)|image|product/i;

interface Entry {
  isSitemap: boolean;
  loc: string;
  lastmod: string;
}

/** Finds the threads that no listing shows, and those whose time has changed. */
export async function visitSitemap(loader: Loader, guide: Guide, visit: SitemapVisit): Promise<VisitResult> {
  const reply = await loader.fetcher.get(visit.request, {
    validators: visit.validators,
    maxBytes: SITEMAP_BYTES,
  });
  checkStatus(reply);
  const xml = decompress(reply.body, reply.body[0] === GZIP_MAGIC ? 'gzip' : undefined, SITEMAP_BYTES);
  const threads = new Map<string, ListedThread>();
  const sitemaps: SitemapFindings['sitemaps'] = [];
  for (const { isSitemap, loc, lastmod } of entriesOf(xml.toString())) {
    const activeAt = exactTime(lastmod)?.iso;
    const address = isSitemap ? undefined : guide.classify(loc);
    if (isSitemap && URL.canParse(loc)) sitemaps.push({ url: loc, fingerprint: activeAt });
    if (address?.kind !== 'thread' || threads.has(address.key)) continue;
    const { key, url, request } = address;
    threads.set(key, { key, url, request, activeAt, fingerprint: activeAt });
  }
  const sitemap = { threads: [...threads.values()], sitemaps: worthReading(sitemaps) };
  return { outcome: 'read', validators: validatorsOf(reply), sitemap };
}

/** A site's other sitemaps list its members, tags and articles. */
function worthReading(sitemaps: SitemapFindings['sitemaps']): SitemapFindings['sitemaps'] {
  const named = (pattern: RegExp): typeof sitemaps =>
    sitemaps.filter(({ url }) => pattern.test(url.slice(url.lastIndexOf('/'))));
  const others = new Set(named(OTHER_SITEMAP));
  const ofThreads = named(THREAD_SITEMAP).filter((sitemap) => !others.has(sitemap));
  return ofThreads.length > 0 ? ofThreads : sitemaps.filter((sitemap) => !others.has(sitemap));
}

/** Builds no tree, since a sitemap may be 50 MiB. */
function entriesOf(xml: string): Entry[] {
  const entries: Entry[] = [];
  const path: string[] = [];
  let entry: Entry | undefined;
  const handler = {
    onopentagname(name: string): void {
      if (path.push(name) > DEEPEST_ELEMENT) throw new Refusal('nothing-found', 'it is no sitemap');
      if (path.length === 2) entry = { isSitemap: name === 'sitemap', loc: '', lastmod: '' };
    },
    ontext(text: string): void {
      const field = path[2];
      if (entry && (field === 'loc' || field === 'lastmod')) entry[field] += text.trim();
    },
    onclosetag(): void {
      if (path.length === 2 && entry?.loc && entries.length < MOST_ENTRIES) entries.push(entry);
      path.pop();
    },
  };
  new Parser(handler, { xmlMode: true }).end(xml);
  return entries;
}
