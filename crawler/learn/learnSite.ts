/** Learns from a few pages of an unknown forum which of its links are threads and boards. */
import type { LinkPattern } from '#core/crawl';
import { factsOf } from '#core/outcomes';
import type { Loader } from '../crawl/loader';
import { hasPosts } from '../crawl/visitThread';
import { endingOf } from '../fetch/refusal';
import { readThread, type Engine, type Page, type Place } from '../read';
import { headOf } from '../read/head';
import { groupsOf, type Group } from './groups';
import { inducePattern, stepsOf } from './induce';
import { listedBy } from './listing';
import { matchPattern } from './patterns';
import { mayBeFront, scopeOfListing, scopeOfThread, type Patterns, type Scope } from './scope';

export interface Learned extends Scope {
  patterns: Patterns;
  sample: Place;
}

/** A group of links, and how it was reached. */
interface Lead extends Group {
  page: Page;
  parent?: Lead;
  depth: number;
  /** Where its sample led. */
  reached?: Page;
}

const MOST_SAMPLES = 14;
/** Once threads are known, what remains is to find the boards. */
const MOST_LATER_SAMPLES = 5;
const DEEPEST_LEAD = 3;

export async function learnSite(loader: Loader, page: Page, engine?: Engine): Promise<Learned | undefined> {
  const url = new URL(page.url);
  const isThread = holdsThread(page, engine, { isSure: true });
  // A front page may show the latest posts, or news with comments.
  const learned =
    isThread && !mayBeFront(url) ? undefined : await new Learner(loader, url, engine).learn(page);
  if (learned || !isThread) return learned;
  const scope = scopeOfThread(page);
  return { ...scope, patterns: { threads: [], boards: [] }, sample: scope.start };
}

/** Any article reads as one unsigned post. */
function holdsThread(page: Page, engine: Engine | undefined, { isSure }: { isSure: boolean }): boolean {
  const thread = readThread(page, engine);
  if (!thread || !hasPosts(thread, page)) return false;
  const signed = thread.posts.filter(({ author, createdAt }) =>
    isSure ? author && createdAt : author || createdAt,
  );
  return signed.length > 0 || thread.posts.filter(({ author }) => author).length > 1;
}

class Learner {
  readonly #leads: Lead[] = [];
  readonly #tried = new Set<string>();
  readonly #threadLeads: Lead[] = [];
  readonly #boardLeads = new Set<Lead>();

  constructor(
    private readonly loader: Loader,
    private readonly start: URL,
    private readonly engine?: Engine,
  ) {}

  async learn(page: Page): Promise<Learned | undefined> {
    this.#addLeads(page);
    for (let samples = 0, later = 0; samples < MOST_SAMPLES && later < MOST_LATER_SAMPLES; samples++) {
      const lead = this.#nextLead();
      if (!lead) break;
      if (this.#threadLeads.length > 0) later++;
      await this.#follow(lead);
    }
    return this.#conclude(page);
  }

  #addLeads(page: Page, parent?: Lead): void {
    const depth = (parent?.depth ?? 0) + 1;
    if (depth > DEEPEST_LEAD) return;
    for (const group of groupsOf(page, this.start))
      if (!parent || !group.isInFrame) this.#leads.push({ ...group, page, parent, depth });
  }

  #patternOf(lead: Lead, kind: 'board' | 'thread'): LinkPattern {
    const pattern = inducePattern(
      lead.links.map(({ url }) => url),
      { start: this.start, page: new URL(lead.page.url) },
      kind,
    );
    return pattern.slots ? { ...pattern, slots: [lead.slot] } : pattern;
  }

  #patterns(): Patterns {
    // The start page may link to the last posts of threads, or to articles; a board knows best how threads are named.
    const ranked = [
      this.#threadLeads.filter((lead) => lead.parent && !isAlias(lead)),
      this.#threadLeads.filter((lead) => !isAlias(lead)),
      this.#threadLeads,
    ];
    const threads = ranked.find((leads) => leads.length > 0) ?? [];
    return {
      threads: threads.map((lead) => this.#patternOf(lead, 'thread')),
      boards: [...this.#boardLeads]
        .filter((lead) => !this.#leadsHome(lead))
        .map((lead) => this.#patternOf(lead, 'board')),
    };
  }

  /** A link up to the front page, which is no board. */
  #leadsHome({ links: [link, other] }: Lead): boolean {
    const folder = link?.url.pathname.replace(/(?:\/index\.\w+|\/)?$/, '/');
    return !other && !link?.url.search && folder !== undefined && this.start.pathname.startsWith(folder);
  }

  /** The most promising group that is neither tried nor explained. */
  #nextLead(): Lead | undefined {
    const { threads, boards } = this.#patterns();
    const isExplained = ({ links, slot }: Lead): boolean =>
      [...threads, ...boards].some(
        (pattern) =>
          (pattern.slots?.includes(slot) ?? true) && links.every(({ url }) => matchPattern(url, pattern)),
      );
    // With boards and threads both known, only another list is worth a request. From a board, menus lead out of it.
    const isWorthwhile = ({ isInFrame, links }: Lead): boolean =>
      threads.length === 0 ||
      (boards.length === 0 ? !isInFrame || mayBeFront(this.start) : !isInFrame && links.length > 1);
    for (const lead of this.#leads.sort((a, b) => b.promise - a.promise)) {
      const pattern = JSON.stringify(this.#patternOf(lead, 'board'));
      const identity = lead.links.length === 1 && lead.isInFrame ? (lead.links[0]?.url.href ?? '') : pattern;
      if (this.#tried.has(identity) || isExplained(lead) || !isWorthwhile(lead)) continue;
      this.#tried.add(identity);
      return lead;
    }
    return undefined;
  }

  /** Pinned threads and empty categories come first, so the sample is from the middle. One closed or empty page does not condemn a list. */
  async #follow(lead: Lead): Promise<void> {
    const middle = Math.floor(lead.links.length / 2);
    for (const { url } of [...lead.links.slice(middle), ...lead.links.slice(0, middle)].slice(0, 2)) {
      const loaded = await this.loader.load(url.href).catch((error: unknown) => {
        const { outcome } = endingOf(error);
        // What is learned while the host is in trouble would be wrong for good.
        if (outcome === 'challenge' || (factsOf(outcome).retry === 'soon' && outcome !== 'server-error'))
          throw error;
      });
      if (loaded && this.#judge(lead, loaded.page)) return;
    }
  }

  /** False if the page showed nothing new. */
  #judge(lead: Lead, page: Page): boolean {
    lead.reached = page;
    const isThread = holdsThread(page, this.engine, { isSure: false });
    const listsThreads =
      !isThread && listedBy(page, this.#patterns().threads).some(({ match }) => match.isExact);
    if (isThread) this.#threadLeads.push(lead);
    if (isThread || listsThreads)
      for (let board = isThread ? lead.parent : lead; board; board = board.parent)
        this.#boardLeads.add(board);
    if (isThread) return true;
    const before = this.#leads.length;
    this.#addLeads(page, lead);
    return listsThreads || this.#leads.slice(before).some(({ links }) => links.length > 1);
  }

  #conclude(page: Page): Learned | undefined {
    const patterns = this.#patterns();
    // The sample that was fetched already serves best.
    const [sample] = this.#threadLeads
      .flatMap(({ reached, links }) => [
        ...(reached ? [new URL(reached.url)] : []),
        ...links.map(({ url }) => url),
      ])
      .flatMap((url) => patterns.threads.flatMap((pattern) => matchPattern(url, pattern) ?? []));
    if (!sample) return undefined;
    const members = [...this.#threadLeads, ...this.#boardLeads].flatMap(({ links }) =>
      links.map(({ url }) => url),
    );
    const homes = [...this.#boardLeads].flatMap((lead) => (this.#leadsHome(lead) && lead.reached?.url) || []);
    return { ...scopeOfListing(page, patterns, members, homes), patterns, sample };
  }
}

/** Whether the links are permalinks, whose page names another form of address as its own. */
function isAlias({ reached, links }: Lead): boolean {
  const formOf = (url: URL): string =>
    JSON.stringify([stepsOf(url).length, stepsOf(url)[0]?.replace(/\d.*/, '')]);
  const own = reached && new URL(headOf(reached).canonicalUrl ?? reached.url);
  return (
    own !== undefined &&
    !links.some(
      ({ url }) =>
        formOf(url) === formOf(own) &&
        [...own.searchParams.keys()].every((name) => url.searchParams.has(name)),
    )
  );
}
