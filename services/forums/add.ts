import {
  DEFAULT_CRAWL_SETTINGS,
  DEFAULT_DELAY_SECONDS,
  newForumSchema,
  type NewForum,
} from '#core/api/forums';
import type { Credential } from '#core/crawl';
import type { Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import { findCrawl, type Crawl } from '#store/crawls';
import { ensureForum } from '#store/forums';
import type { ServiceContext } from '../context';
import { applyPlan, loadGuide, saveRanking } from './applyPlan';
import { crawlStartedAt, forumIdOf, nameOf, requireForum } from './find';
import { checked, credentialOf, isSame, parseAddress, withChanges } from './input';
import type { ProbeRequest, Prober } from './probe';

/** For the bundled sample, whose address changes at each start. */
export interface SampleOptions {
  isSample?: boolean;
  name?: string;
}

/** A stored forum keeps the settings that are not given, save a pace quicker than the default. */
export function requestFor(forum: NewForum, known?: Crawl): ProbeRequest {
  const { url, credential, ...changes } = checked(newForumSchema, forum);
  const before = known?.settings ?? DEFAULT_CRAWL_SETTINGS;
  const address = parseAddress(url);
  return {
    url: address,
    settings: withChanges(
      { ...before, delaySeconds: Math.max(before.delaySeconds, DEFAULT_DELAY_SECONDS) },
      changes,
    ),
    credential: credentialOf(credential, credentialFor(known, address.origin)),
  };
}

/** A stored credential goes to the origin that it was given for, and not to its `www` or `http` twin. */
function credentialFor(crawl: Crawl | undefined, origin: string): Credential | undefined {
  return crawl && new URL(crawl.profile.root).origin === origin ? crawl.credential : undefined;
}

export async function addForum(
  { store, pipeline }: ServiceContext,
  prober: Prober,
  viewer: Viewer,
  forum: NewForum & SampleOptions,
): Promise<{ forumId: number }> {
  const { isSample = false } = forum;
  const known = crawlStartedAt(store, requestFor(forum).url);
  const first = requestFor(forum, known);
  // A forum whose crawl has failed may have been misjudged, or have moved or changed, so it is looked at again.
  const isSettled = known?.settings.engine === first.settings.engine && known.state !== 'failed';
  let probe = isSettled ? undefined : await prober(first);
  const storedId = probe ? forumIdOf(store, probe) : known?.forumId;
  // Only now is it clear which forum a new address belongs to, and that forum's engine or credential may show more.
  const fitting = requestFor(forum, storedId === undefined ? undefined : findCrawl(store, storedId));
  if (
    probe &&
    !isSame([fitting.settings.engine, fitting.credential], [first.settings.engine, first.credential])
  )
    probe = await prober(fitting);
  const Guide = probe && (await loadGuide());

  const forumId = store.transaction(() => {
    const id =
      storedId === undefined && probe
        ? ensureForum(store, forum.name ?? nameOf(probe), { isSample })
        : (storedId ?? 0);
    const { name } = requireForum(store, id);
    const stored = findCrawl(store, id);
    const { settings } = requestFor(forum, stored);
    const root = probe?.profile.root ?? stored?.profile.root ?? '';
    const credential = credentialOf(
      checked(newForumSchema, forum).credential,
      credentialFor(stored, new URL(root).origin),
    );
    // Pages fetched without the credential lack what only it shows.
    if (probe && !isSame(credential, fitting.credential)) probe = { ...probe, kept: [] };
    const once = isSample ? { recrawlHours: null, sweepPerDay: 0 } : {};
    applyPlan(store, id, {
      settings: { ...settings, ...once },
      credential,
      probed: probe && Guide && { probe, Guide },
      mustCrawl: true,
    });
    saveRanking(store, id, forum);
    if (!isSample)
      recordAction(store, viewer, { action: 'forum.add', summary: `started a crawl of ${name}` });
    return id;
  });
  pipeline.wake();
  return { forumId };
}
