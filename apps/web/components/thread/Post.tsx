import type { ReactNode } from 'react';
import type { PostView } from '#core/api/thread';
import { postAnchor } from '../../text/addresses';
import { authorName } from '../../text/format';
import { postMarkup } from '../../text/postMarkup';
import { Day } from '../parts';

const AVATAR_HUES = 360;

interface PostProps {
  post: PostView;
  /** Beside the author: badges and the like. */
  marks?: ReactNode;
  /** Above the text. */
  context?: ReactNode;
  /** Below the text. */
  children?: ReactNode;
  className?: string;
}

/** A post with its author, date and text. */
export function Post({ post, marks, context, children, className = '' }: PostProps): ReactNode {
  const name = authorName(post.author);
  return (
    <article id={postAnchor(post.id)} className={`post ${className}`} tabIndex={-1} data-stop>
      <header className="meta">
        <span className="avatar" style={{ '--hue': hueOf(name) } as object} aria-hidden="true">
          {/[\p{L}\p{N}]/u.exec(name)?.[0]}
        </span>
        <span className="byline">
          <bdi className="author">{name}</bdi>
          {post.isAsker && <span className="asker">Asker</span>}
          <Day time={post.createdAt} />
        </span>
        <span className="post-marks">{marks}</span>
      </header>
      {context}
      <PostBody post={post} />
      {children}
    </article>
  );
}

export function PostBody({ post }: { post: Parameters<typeof postMarkup>[0] }): ReactNode {
  return <div className="post-body" dir="auto" dangerouslySetInnerHTML={{ __html: postMarkup(post).text }} />;
}

/** One colour for each name, so that a person is easy to follow through a thread. */
function hueOf(name: string): number {
  return [...name].reduce((hash, letter) => (hash * 47 + letter.charCodeAt(0)) % AVATAR_HUES, 0);
}
