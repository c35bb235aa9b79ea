import type { ReactNode } from 'react';
import type { Preview } from '#core/api/forums';
import { ANSWER_THRESHOLD } from '#core/thread';
import { counted } from '#core/counted';
import { authorName, formatPercent, shorten } from '../../text/format';
import { kindLabel } from '../../text/kinds';
import { Day, OutwardLink } from '../parts';
import { engineLabel } from './crawlChoices';

type Sample = NonNullable<Preview['sample']>;

const POSTS_UNFOLDED = 5;
const POST_CHARACTERS = 320;

export const SCOPES: Record<Preview['scope'], string> = {
  forum: 'The whole forum',
  board: 'One board',
  thread: 'One thread',
};

export function Findings({
  preview: { engine, needsBrowser, scope, url, robots },
}: {
  preview: Preview;
}): ReactNode {
  return (
    <dl className="facts">
      <dt>Engine</dt>
      <dd>
        {engineLabel(engine)}
        {needsBrowser && ', read through a browser because scripts build its pages'}
      </dd>
      <dt>Crawls</dt>
      <dd>
        {SCOPES[scope]}, from <OutwardLink href={url}>{url}</OutwardLink>
      </dd>
      <dt>robots.txt</dt>
      <dd>
        {robots.sentence}
        {robots.text.trim() && (
          <details className="disclosure">
            <summary>Read the file</summary>
            <pre className="robots" tabIndex={0}>
              {robots.text}
            </pre>
          </details>
        )}
      </dd>
    </dl>
  );
}

export function SampleThread({ sample: { url, title, category, posts } }: { sample: Sample }): ReactNode {
  const list = (from: number, to?: number): ReactNode => (
    <ol>
      {posts.slice(from, to).map((post, index) => (
        <SamplePost key={post.id} post={post} isQuestion={from + index === 0} />
      ))}
    </ol>
  );
  return (
    <section className="sample" aria-label="A sample thread">
      <header>
        <p className="eyebrow">A sample, as it is read and labelled{category && ` · ${category}`}</p>
        <h3>
          <OutwardLink href={url}>{title}</OutwardLink>
        </h3>
      </header>
      {list(0, POSTS_UNFOLDED)}
      {posts.length > POSTS_UNFOLDED && (
        <details className="disclosure">
          <summary>{counted(posts.length - POSTS_UNFOLDED, 'more reply', 'more replies')}</summary>
          {list(POSTS_UNFOLDED)}
        </details>
      )}
    </section>
  );
}

function SamplePost({ post, isQuestion }: { post: Sample['posts'][number]; isQuestion: boolean }): ReactNode {
  const { author, createdAt, text, accepted, prediction } = post;
  return (
    <li className={accepted || prediction?.isAnswer ? 'is-answer' : undefined}>
      <p className="meta">
        <b>
          <bdi>{authorName(author)}</bdi>
        </b>
        <Day time={createdAt} />
        <span className="row">
          {isQuestion && <span className="badge">The question</span>}
          {accepted && <span className="badge good">Accepted</span>}
          {prediction && (
            <>
              <span className={prediction.isAnswer ? 'badge accent' : 'badge'}>{kindLabel(prediction)}</span>
              <span title="The model’s probability that this is an answer">
                {formatPercent(prediction.answer)}
                {prediction.isAnswer && prediction.answer < ANSWER_THRESHOLD && ', but it may be the fix'}
              </span>
            </>
          )}
        </span>
      </p>
      <p dir="auto">{shorten(text, POST_CHARACTERS)}</p>
    </li>
  );
}
