import type { ReactNode } from 'react';
import type { SearchRequest, SearchResponse } from '#core/api/search';
import { counted } from '#core/counted';
import { searchPath } from '../../text/addresses';
import { shorten } from '../../text/format';
import { Empty, Notice, Pager, Tabs } from '../parts';
import { ResultList, UnansweredCard } from './ResultCard';

interface ResultsProps {
  request: SearchRequest;
  response: SearchResponse;
  /** Only the first page, with the forums fixed. */
  isEmbedded?: boolean;
  /** The page that the links lead to. */
  path?: string;
  /** Stands in for the plain list of results. */
  children?: ReactNode;
}

export function Results({ request, response, isEmbedded, path, children }: ResultsProps): ReactNode {
  const { results, unanswered, total, page, pageCount, didYouMean, notices } = response;
  return (
    <>
      {(didYouMean ?? notices.length > 0) && (
        <div className="query-notes">
          {didYouMean && (
            <p className="did-you-mean">
              Did you mean{' '}
              <a href={searchPath({ ...request, q: didYouMean, page: 1, limit: undefined }, path)}>
                {shorten(didYouMean, 160)}
              </a>
              ?
            </p>
          )}
          {notices.map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
        </div>
      )}
      {results.length === 0 ? (
        <NoResults request={request} response={response} isEmbedded={isEmbedded} path={path} />
      ) : (
        <>
          <div className="row spread result-count">
            <p>
              {response.isCapped && 'At least '}
              {counted(total, 'answered thread')}
              {page > 1 && `, page ${page}`}
            </p>
            {!isEmbedded && total > 1 && <Sorting request={request} path={path} />}
          </div>
          {response.isWeak && (
            <Notice tone="warning">
              <strong>These matches are weak.</strong> No thread covers much of your search.
            </Notice>
          )}
          {children ?? <ResultList results={results} />}
        </>
      )}
      {!isEmbedded && (
        <Pager page={page} pageCount={pageCount} hrefOf={(page) => searchPath({ ...request, page }, path)} />
      )}
      {unanswered.length > 0 && (
        <section className="unanswered-group" aria-labelledby="unanswered">
          <h2 id="unanswered" className="eyebrow">
            Matching threads with no answer
          </h2>
          <p className="hint">Guides, open questions, or a fix edited into the question.</p>
          <div className="results">
            {unanswered.map((summary) => (
              <UnansweredCard key={summary.threadId} summary={summary} />
            ))}
          </div>
        </section>
      )}
    </>
  );
}

function Sorting({ request, path }: Pick<ResultsProps, 'request' | 'path'>): ReactNode {
  const isByDate = request.sort === 'newest';
  const tabs = [
    {
      label: 'Best match',
      href: searchPath({ ...request, sort: undefined, page: 1 }, path),
      isCurrent: !isByDate,
    },
    { label: 'Newest', href: searchPath({ ...request, sort: 'newest', page: 1 }, path), isCurrent: isByDate },
  ];
  return <Tabs label="Order of the results" tabs={tabs} isSwitch />;
}

function NoResults({ request, response, isEmbedded, path }: ResultsProps): ReactNode {
  const { q, forum, within, solved } = request;
  if (response.isEmpty) {
    return (
      <Empty heading={q.trim() ? 'There is nothing to search for in that' : 'What went wrong?'}>
        <p>
          Type a few words, or paste an error message or your whole question. <a href="/help">Search tips</a>
        </p>
      </Empty>
    );
  }
  if (response.total > 0) {
    return (
      <Empty heading="The results end before this page">
        <a href={searchPath({ ...request, page: 1 }, path)}>Go to the first page</a>
      </Empty>
    );
  }
  return (
    <Empty heading="No answers found">
      <p>
        {!isEmbedded && (forum.length > 0 || within || solved) ? (
          <>
            The filters may be hiding some. <a href={searchPath({ q }, path)}>Search without filters</a>
          </>
        ) : (
          'Try other words, or only the part of the error message that is the same for everyone.'
        )}
      </p>
    </Empty>
  );
}
