import type { ReactNode } from 'react';
import type { ThreadView } from '#core/api/thread';
import { forumPath } from '../../text/addresses';
import { threadTitle } from '../../text/format';
import { PostControls } from '../moderate/PostControls';
import { Notice, OutwardLink } from '../parts';
import { Post } from './Post';

/** A question that would push the fix off the screen starts folded. */
const LONG_QUESTION = { characters: 900, lines: 12 };

export function Question({ thread }: { thread: ThreadView }): ReactNode {
  const { question } = thread;
  const isLong =
    thread.replies.some(({ isAnswer }) => isAnswer) &&
    (question.text.length > LONG_QUESTION.characters ||
      question.text.split('\n').length > LONG_QUESTION.lines);
  return (
    <>
      <header className="thread-head">
        <p className="meta">
          <a className="forum-name" href={forumPath(thread.forum)}>
            {thread.forum}
          </a>
          {thread.category && <bdi>{thread.category}</bdi>}
          {thread.tags.map((tag) => (
            <bdi key={tag} className="badge">
              {tag}
            </bdi>
          ))}
          {thread.isSample ? (
            <span className="badge">Sample</span>
          ) : (
            <OutwardLink href={thread.url}>Original thread</OutwardLink>
          )}
        </p>
        <h1 dir="auto">{threadTitle(thread.title)}</h1>
      </header>
      {thread.isHidden && <Notice tone="warning">This thread is hidden: only moderators see it.</Notice>}
      {thread.audience !== 'everyone' && <Notice>Only {thread.audience} can see this thread.</Notice>}
      {!thread.isEnglish && (
        <Notice>The model learned from English threads, so its order is less sure for this one.</Notice>
      )}
      <Post post={question} className={isLong ? 'question long' : 'question'}>
        {isLong && (
          <label className="unfold">
            <input type="checkbox" className="visually-hidden" />
            <span>Show the whole question</span>
            <span>Show less</span>
          </label>
        )}
        <PostControls thread={thread} post={question} />
      </Post>
    </>
  );
}
