import type { ReactNode } from 'react';
import type { PostView } from '#core/api/thread';
import { authorName, formatPercent, shorten } from '../../text/format';
import { isPossibleFix, kindLabel } from '../../text/kinds';
import { Icon } from '../Icon';
import { PostControls } from '../moderate/PostControls';
import { Badge, Notice, OutwardLink } from '../parts';
import type { Reading } from './layout';
import { Post } from './Post';
import { ReplyActions } from './ReplyActions';

const REFERENCES_SHOWN = 5;
/** A guess is never rounded up to certainty. */
const SUREST = 0.99;

export function Reply({ post, reading }: { post: PostView; reading: Reading }): ReactNode {
  const { thread, layout } = reading;
  const path = layout.pathTo(post.id);
  const isTarget = post.id === layout.targetId;
  return (
    <Post
      post={post}
      className={post.isAnswer ? `answer ${post.badge ?? ''}` : 'non-answer'}
      marks={
        <>
          <Badge badge={post.badge} />
          {!post.badge && <Standing post={post} />}
          <a className="position" href={path} aria-label={`#${post.position}: link to this reply`}>
            #{post.position}
          </a>
        </>
      }
      context={
        <>
          {post.isOutdated && <Notice tone="warning">A moderator marked this answer as outdated.</Notice>}
          <References post={post} reading={reading} />
        </>
      }
    >
      <ReplyActions
        threadId={thread.threadId}
        postId={post.id}
        helped={post.isAnswer ? reading.helpedIds.has(post.id) : undefined}
        paths={{
          voted: path,
          reported: layout.pathTo(post.id, 'reported'),
          why: layout.pathTo(post.id, 'why'),
        }}
        isReported={isTarget && reading.isReported}
        explanation={isTarget ? reading.explanation : undefined}
      >
        {!thread.isSample && <OutwardLink href={post.url}>On the forum</OutwardLink>}
      </ReplyActions>
      <PostControls thread={thread} post={post} />
    </Post>
  );
}

/** What the reply was judged to be. Only the model's word comes with a probability. */
function Standing({ post }: { post: PostView }): ReactNode {
  if (post.judge === 'nobody') return <span className="badge">Not read yet</span>;
  if (!post.isAnswer || isPossibleFix(post)) return <span className="badge">{kindLabel(post)}</span>;
  return (
    <span
      className="badge accent"
      title={post.judge === 'model' ? 'How sure the model is that this is an answer' : undefined}
    >
      Answer{post.judge === 'model' && ` · ${formatPercent(Math.min(post.answerProbability, SUREST))}`}
    </span>
  );
}

/** Reordering parts a reply from what it responds to, so that stays one click away. */
function References({ post, reading: { layout } }: { post: PostView; reading: Reading }): ReactNode {
  const [fix, confirmation] = layout.pinned;
  return post.refersTo
    .flatMap((id) => layout.postsById.get(id) ?? [])
    .filter((other) => other.position > 0 && !(post === confirmation && other === fix))
    .slice(0, REFERENCES_SHOWN)
    .map((other) => (
      <a key={other.id} className="reference" href={layout.hrefOf(other.id)}>
        <Icon name="reply" />
        <span className="visually-hidden">In reply to </span>
        <bdi>{authorName(other.author)}</bdi>
        <span>{shorten(other.text, 140)}</span>
      </a>
    ));
}
