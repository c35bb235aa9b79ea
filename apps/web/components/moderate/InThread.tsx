import { Fragment, type ReactNode } from 'react';
import type { ReviewItem } from '#core/api/moderation';
import type { PostView } from '#core/api/thread';
import { counted } from '#core/counted';
import { authorName, shorten } from '../../text/format';
import { kindLabel } from '../../text/kinds';
import { Badge } from '../parts';
import { Post, PostBody } from '../thread/Post';
import { VerdictBadge } from './PostControls';

const CONTEXT_CHARACTERS = 200;
const QUESTION_CHARACTERS = 420;

/** The post under review in full, among the short forms of the posts around it. */
export function InThread({ item: { posts, postId } }: { item: ReviewItem }): ReactNode {
  return posts.map((post, index) => {
    const between = post.position - (posts[index - 1]?.position ?? -1) - 1;
    return (
      <Fragment key={post.id}>
        {between > 0 && <p className="review-gap">{counted(between, 'more reply', 'more replies')}</p>}
        {post.id === postId ? (
          <Post post={post} className="under-review" marks={<Marks post={post} />} />
        ) : (
          <Context post={post} />
        )}
      </Fragment>
    );
  });
}

function Marks({ post }: { post: PostView }): ReactNode {
  if (post.moderation?.verdict) return <VerdictBadge post={post} />;
  return post.badge ? <Badge badge={post.badge} /> : <span className="badge">Now: {kindLabel(post)}</span>;
}

function Context({ post }: { post: PostView }): ReactNode {
  const isQuestion = post.position === 0;
  return (
    <details className="review-context">
      <summary>
        <bdi>{authorName(post.author)}</bdi>
        {post.isAsker && <span className="badge">{isQuestion ? 'Question' : 'Asker'}</span>}
        <span className="excerpt" dir="auto">
          {shorten(post.text, isQuestion ? QUESTION_CHARACTERS : CONTEXT_CHARACTERS)}
        </span>
      </summary>
      <PostBody post={post} />
    </details>
  );
}
