import { factsOf } from '#core/outcomes';
import { Fetcher } from '../fetch/fetcher';
import { endingOf } from '../fetch/refusal';
import { Guide } from './guide';
import { Loader } from './loader';
import { visitListing } from './visitListing';
import type { CrawlInput, CrawlOutput, Visit, VisitResult } from './visits';
import { visitSitemap } from './visitSitemap';
import { visitThread } from './visitThread';

/** Fetches and reads a batch of one forum's pages, until its time is up or the host is in trouble. */
export async function crawl({ access, profile, visits, kept, budgetMs }: CrawlInput): Promise<CrawlOutput> {
  const fetcher = new Fetcher(access);
  const loader = new Loader(fetcher, budgetMs, kept);
  loader.isRendering = profile.isRendered ?? false;
  const guide = new Guide(profile);
  const results: VisitResult[] = [];
  for (const visit of visits) {
    const result = await makeVisit(loader, guide, visit).catch(endingOf);
    results.push(result);
    if (!loader.hasTime || factsOf(result.outcome).trouble) break;
  }
  const { traffic } = fetcher;
  return { results, traffic, sitemaps: traffic.robots && (await fetcher.robots()).sitemaps };
}

function makeVisit(loader: Loader, guide: Guide, visit: Visit): Promise<VisitResult> {
  switch (visit.kind) {
    case 'thread':
      return visitThread(loader, guide, visit);
    case 'listing':
      return visitListing(loader, guide, visit);
    case 'sitemap':
      return visitSitemap(loader, guide, visit);
  }
}
