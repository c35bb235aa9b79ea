import { searchRequestSchema } from '#core/api/search';
import { Filters } from '../../components/search/Filters';
import { Results } from '../../components/search/Results';
import { Shell } from '../../components/Shell';
import { definePage } from '../../server/page';
import { searchPath } from '../../text/addresses';
import { shorten } from '../../text/format';

export default definePage({
  role: 'visitor',
  input: searchRequestSchema,
  async render({ services, viewer, input: request }) {
    const response = await services.search.search(viewer, request);
    const feed = searchPath({ ...request, page: 1 }, '/api/v1/search.atom');
    return (
      <Shell title={shorten(request.q.trim(), 80) || 'Search'} search={request}>
        <link rel="alternate" type="application/atom+xml" title="Answers to this search" href={feed} />
        <h1 className="visually-hidden">Search results</h1>
        <div className="with-aside results-page">
          <div>
            <Results request={request} response={response} />
          </div>
          {!response.isEmpty && <Filters request={request} facets={response.facets} feed={feed} />}
        </div>
      </Shell>
    );
  },
});
