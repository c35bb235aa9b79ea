import type { ReactNode } from 'react';
import type { Takedown } from '#core/api/moderation';
import type { PostView, ThreadView } from '#core/api/thread';
import { VERDICTS } from '#core/thread';
import { hasRole } from '#core/viewer';
import { currentViewer } from '../../server/viewer';
import '../../styles/moderate.css';
import { ApiForm } from '../ApiForm';
import { CHOICES } from './choices';

const TAKEDOWN_SUBJECTS: Record<Takedown['scope'], string> = {
  thread: 'this thread',
  post: 'this post',
  author: 'everything by this author',
};

export function VerdictBadge({ post: { moderation } }: { post: PostView }): ReactNode {
  if (!moderation?.verdict) return null;
  const { label, tone = '' } = CHOICES[moderation.verdict];
  return <span className={`badge ${tone}`}>Verdict: {label}</span>;
}

/** What a moderator can do to a post from its thread's page. Others get nothing. */
export async function PostControls({
  thread,
  post,
}: {
  thread: ThreadView;
  post: PostView;
}): Promise<ReactNode> {
  if (!post.moderation) return null;
  const { verdict, isAuthorHidden } = post.moderation;
  const reference = { threadId: thread.threadId, postId: post.id };
  const isQuestion = post.position === 0;
  const scopes = ([isQuestion && 'thread', 'post', post.author !== '' && 'author'] as const).filter(
    (scope) => scope !== false,
  );
  return (
    <details className="post-controls">
      <summary>
        Moderate <VerdictBadge post={post} />
        {isAuthorHidden && <span className="badge danger">Author hidden</span>}
      </summary>
      {!isQuestion && (
        <ApiForm action="/api/v1/verdicts" fields={{ ...reference, seen: verdict ?? 'none' }} className="row">
          {VERDICTS.map((choice) => (
            <button
              key={choice}
              className="button small"
              name="verdict"
              value={choice}
              title={CHOICES[choice].hint}
              aria-pressed={choice === verdict}
            >
              {CHOICES[choice].label}
            </button>
          ))}
          {verdict && (
            <button className="button small" name="verdict" value="none">
              Remove the verdict
            </button>
          )}
        </ApiForm>
      )}
      <div className="row">
        {isQuestion && (
          <ApiForm
            action="/api/v1/hidden/threads"
            fields={{ threadId: thread.threadId, isHidden: !thread.isHidden }}
          >
            <button className="button small">
              {thread.isHidden ? 'Show this thread again' : 'Hide this thread'}
            </button>
          </ApiForm>
        )}
        {post.author && (
          <ApiForm action="/api/v1/hidden/authors" fields={{ ...reference, isHidden: !isAuthorHidden }}>
            <button className="button small">
              {isAuthorHidden ? 'Show this author again' : 'Hide this author'}
            </button>
          </ApiForm>
        )}
        {hasRole(await currentViewer(), 'admin') &&
          scopes.map((scope) => (
            <ApiForm
              key={scope}
              action="/api/v1/takedowns"
              fields={{ ...reference, scope }}
              confirm={`Delete ${TAKEDOWN_SUBJECTS[scope]} for good? No recrawl or import will bring it back.`}
              next={scope === 'thread' ? '/moderate/log' : undefined}
            >
              <button className="button small danger">Take down {TAKEDOWN_SUBJECTS[scope]}</button>
            </ApiForm>
          ))}
      </div>
    </details>
  );
}
