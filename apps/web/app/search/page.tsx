import { redirect } from 'next/navigation';
import { searchRequestSchema } from '#core/api/search';
import { isUnburyError } from '#core/errors';
import type { Viewer } from '#core/viewer';
import type { Services } from '#services/index';
import { ResultTabs } from '../../components/forYou/ResultTabs';
import { Notice } from '../../components/parts';
import { Filters } from '../../components/search/Filters';
import { Results } from '../../components/search/Results';
import { Shell } from '../../components/Shell';
import { definePage } from '../../server/page';
import { isPastedAddress, searchPath, threadPath } from '../../text/addresses';
import { shorten } from '../../text/format';

export default definePage({
  role: 'visitor',
  input: searchRequestSchema,
  async render({ services, viewer, input: request }) {
    const notice = await openPastedThread(services, viewer, request.q);
    const response = await services.search.search(viewer, request);
    const feed = searchPath(
      { ...request, sort: undefined, page: 1, limit: undefined },
      '/api/v1/search.atom',
    );
    return (
      <Shell title={shorten(request.q.trim(), 80) || 'Search'} search={request}>
        <link rel="alternate" type="application/atom+xml" title="Answers to this search" href={feed} />
        <h1 className="visually-hidden">Search results</h1>
        <div className="with-aside results-page">
          <div>
            {!response.isEmpty && <ResultTabs request={request} />}
            {notice && <Notice tone="warning">{notice}</Notice>}
            <Results request={request} response={response} />
          </div>
          {!response.isEmpty && <Filters request={request} facets={response.facets} feed={feed} />}
        </div>
      </Shell>
    );
  },
});

/** Sends a query that is one thread's address to that thread. If it cannot be read, returns the reason. */
async function openPastedThread(
  services: Services,
  viewer: Viewer,
  query: string,
): Promise<string | undefined> {
  if (!isPastedAddress(query)) return undefined;
  let threadId: string;
  try {
    threadId = await services.forums.readByAddress(viewer, query.trim());
  } catch (error) {
    if (isUnburyError(error)) return error.message;
    throw error;
  }
  redirect(threadPath(threadId));
}
