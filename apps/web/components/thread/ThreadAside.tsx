import type { ReactNode } from 'react';
import type { PostView, ThreadView } from '#core/api/thread';
import { counted } from '#core/counted';
import { threadPath } from '../../text/addresses';
import { authorName, threadTitle } from '../../text/format';
import { kindLabel } from '../../text/kinds';
import type { ThreadLayout } from './layout';

const MAX_LAYERS = 16;

export function ThreadAside({ thread, layout }: { thread: ThreadView; layout: ThreadLayout }): ReactNode {
  return (
    <aside className="thread-aside" aria-label="About this thread">
      {thread.replies.length > 1 && (
        <section className="core-sample">
          <h2 className="eyebrow">As it was posted</h2>
          <ol>
            {layersOf(thread).map(([post, ...rest]) => (
              <li key={post.id}>
                {rest.length > 0 ? (
                  <a href={threadPath(thread.threadId, post.id, { order: 'posted' })}>
                    <span>{counted(rest.length + 1, 'reply', 'replies')}</span>
                  </a>
                ) : (
                  <a
                    className={post.isAnswer ? `answer ${post.badge ?? ''}` : ''}
                    href={layout.hrefOf(post.id)}
                  >
                    <span>{labelOf(post)}</span>
                    {post.isAnswer && <bdi>{authorName(post.author)}</bdi>}
                    <small>#{post.position}</small>
                  </a>
                )}
              </li>
            ))}
          </ol>
        </section>
      )}
      {thread.related.length > 0 && (
        <section className="related">
          <h2 className="eyebrow">Related threads</h2>
          <ul>
            {thread.related.map(({ threadId, title, forum, answerCount }) => (
              <li key={threadId}>
                <a href={threadPath(threadId)} dir="auto">
                  {threadTitle(title)}
                </a>
                <p className="meta">
                  <bdi>{forum}</bdi>
                  <span>{counted(answerCount, 'answer')}</span>
                </p>
              </li>
            ))}
          </ul>
        </section>
      )}
    </aside>
  );
}

type Layer = [PostView, ...PostView[]];

/** The replies in posting order. In a long thread the best few stand alone, and each stretch between them is one layer. */
function layersOf({ replies }: ThreadView): Layer[] {
  const best = replies.filter(({ isAnswer }) => isAnswer).slice(0, MAX_LAYERS / 2 - 1);
  const standsAlone = (post: PostView): boolean => replies.length <= MAX_LAYERS || best.includes(post);
  const runs: Layer[] = [];
  for (const post of replies.toSorted((a, b) => a.position - b.position)) {
    const run = runs.at(-1);
    if (run && !standsAlone(run[0]) && !standsAlone(post)) run.push(post);
    else runs.push([post]);
  }
  return runs;
}

function labelOf(post: PostView): string {
  if (post.badge) return post.badge === 'accepted' ? 'Accepted' : 'Likely fix';
  return post.judge === 'nobody' ? 'Reply' : kindLabel(post);
}
