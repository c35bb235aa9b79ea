import type { NewForum, Preview } from '#core/api/forums';
import { counted } from '#core/counted';
import type { ServiceContext } from '../context';
import { labelThreads } from '../model';
import { requestFor } from './add';
import { crawlStartedAt, forumIdOf, nameOf } from './find';
import type { Probe, Prober } from './probe';

const SHOWN_ROBOTS_CHARACTERS = 5000;

export async function previewForum(
  context: ServiceContext,
  prober: Prober,
  forum: NewForum,
): Promise<Preview> {
  const { store } = context;
  const probe = await prober(requestFor(forum, crawlStartedAt(store, requestFor(forum).url)), {
    isPreview: true,
  });
  const { profile, start, sample, sitemaps, traffic } = probe;
  const name = nameOf(probe);
  const [labelled] = sample
    ? await labelThreads(context, [{ ...sample, url: sample.place.url, forum: name }])
    : [];
  return {
    name,
    forumId: forumIdOf(store, probe),
    title: profile.title,
    engine: profile.engine,
    scope: start.kind,
    url: start.url,
    needsBrowser: profile.isRendered ?? false,
    boards: probe.boards,
    robots: {
      sentence: robotsSentence(probe),
      text: traffic.robots?.text.slice(0, SHOWN_ROBOTS_CHARACTERS) ?? '',
      delaySeconds: (traffic.robots?.delayMs ?? 0) / 1000,
      sitemaps,
    },
    sample: labelled && {
      url: labelled.url,
      title: labelled.title,
      category: labelled.category,
      posts: labelled.posts.map(({ id, author, createdAt, text, accepted, prediction }) => ({
        id,
        author,
        createdAt,
        text,
        accepted,
        prediction,
      })),
    },
  };
}

function robotsSentence({ traffic: { robots }, sample, sampleFailure }: Probe): string {
  if (!robots?.text.trim()) return 'The forum has no robots.txt, so every page may be crawled.';
  const pace =
    robots.delayMs > 0 ? `, and asks for ${counted(robots.delayMs / 1000, 'second')} between requests` : '';
  if (sampleFailure?.outcome === 'forbidden-by-robots')
    return `robots.txt allows this page but forbids the boards or threads that it lists${pace}.`;
  return `robots.txt allows this page${sample ? ' and the sample thread' : ''}${pace}.`;
}
