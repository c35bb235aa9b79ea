import type { ReactNode } from 'react';
import type { SearchResponse, SearchResult } from '#core/api/search';
import { counted } from '#core/counted';
import { threadPath } from '../../text/addresses';
import { authorName, threadTitle } from '../../text/format';
import { Badge, Day, Highlighted, OutwardLink } from '../parts';

type Heading = 'h2' | 'h3';
type Summary = SearchResponse['unanswered'][number];

const GAUGE_TICKS = 12;

export function ResultList({ results, heading }: { results: SearchResult[]; heading?: Heading }): ReactNode {
  return (
    <div className="results">
      {results.map((result) => (
        <ResultCard key={result.threadId} result={result} heading={heading} />
      ))}
    </div>
  );
}

interface ResultCardProps {
  result: SearchResult;
  heading?: Heading;
  /** A note or controls, below the answer. */
  children?: ReactNode;
}

/** A thread's question with the passage that answers it. Cards stand in a `div.results`. */
export function ResultCard({ result, heading = 'h2', children }: ResultCardProps): ReactNode {
  const { threadId, postId, duplicates } = result;
  return (
    <article className="result" data-stop>
      <ResultHead summary={result} heading={heading} />
      <p className="result-question" dir="auto">
        {result.question}
      </p>
      <div className={`result-answer ${result.badge ?? ''}`}>
        <p className="snippet" dir="auto">
          <Highlighted text={result.snippet} ranges={result.snippetHighlights} />
        </p>
        <p className="meta">
          <Badge badge={result.badge} />
          {result.isOutdated && <span className="badge">Outdated</span>}
          <bdi className="author">{authorName(result.author)}</bdi>
          <a href={threadPath(threadId, postId)}>
            <Depth position={result.position} replyCount={result.replyCount} />
          </a>
          {!result.isSample && <OutwardLink href={result.answerUrl}>On the forum</OutwardLink>}
        </p>
      </div>
      {duplicates.length > 0 && (
        <details className="duplicates">
          <summary>{counted(duplicates.length, 'similar thread')}</summary>
          <ul>
            {duplicates.map((other) => (
              <li key={other.threadId}>
                <a href={threadPath(other.threadId)}>{threadTitle(other.title)}</a>{' '}
                <small>{other.forum}</small>
              </li>
            ))}
          </ul>
        </details>
      )}
      {children}
    </article>
  );
}

/** A matching thread that has no answer among its replies. */
export function UnansweredCard({ summary }: { summary: Summary }): ReactNode {
  return (
    <article className="result unanswered" data-stop>
      <ResultHead summary={summary} heading="h3" />
      <p className="snippet" dir="auto">
        <Highlighted text={summary.snippet} ranges={summary.snippetHighlights} />
      </p>
    </article>
  );
}

function ResultHead({
  summary,
  heading: Title,
}: {
  summary: Summary & { answeredAt?: string };
  heading: Heading;
}): ReactNode {
  return (
    <header>
      <Title dir="auto">
        <a href={threadPath(summary.threadId)} data-stop-focus>
          <Highlighted text={threadTitle(summary.title)} ranges={summary.titleHighlights} />
        </a>
      </Title>
      <p className="meta">
        <bdi className="forum-name">{summary.forum}</bdi>
        {summary.category && <bdi>{summary.category}</bdi>}
        <Day time={summary.answeredAt ?? summary.askedAt} />
      </p>
    </header>
  );
}

/** How far down its thread a reply lay. */
function Depth({ position, replyCount }: { position: number; replyCount: number }): ReactNode {
  const ticks = Math.min(replyCount, GAUGE_TICKS);
  const marked = Math.ceil((position / replyCount) * ticks);
  return (
    <>
      <span className="depth" style={{ '--ticks': ticks, '--marked': marked } as object} />
      Reply {position} of {replyCount}
    </>
  );
}
