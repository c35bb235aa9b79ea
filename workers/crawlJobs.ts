import type { ProbeInput, ProbeOutput } from '#crawler/crawl/probeJob';
import type { CrawlInput, CrawlOutput } from '#crawler/crawl/visits';

export async function crawlPages(input: CrawlInput): Promise<CrawlOutput> {
  return (await import('#crawler/crawl/crawlJob')).crawl(input);
}

export async function probeForum(input: ProbeInput): Promise<ProbeOutput> {
  return (await import('#crawler/crawl/probeJob')).probe(input);
}
