import { redirect } from 'next/navigation';
import { searchRequestSchema } from '#core/api/search';
import { FeedPage } from '../../components/forYou/FeedPage';
import { Basis, PersonalResults } from '../../components/forYou/PersonalResults';
import { FOR_YOU, ResultTabs } from '../../components/forYou/ResultTabs';
import { Filters } from '../../components/search/Filters';
import { Results } from '../../components/search/Results';
import { Shell } from '../../components/Shell';
import { definePage } from '../../server/page';
import { isPastedAddress, searchPath } from '../../text/addresses';
import { shorten } from '../../text/format';

export default definePage({
  role: 'visitor',
  input: searchRequestSchema,
  async render({ services, viewer, input: request }) {
    const query = request.q.trim();
    if (isPastedAddress(query)) redirect(searchPath({ q: query }));
    const isFiltered = request.forum.length > 0 || Boolean(request.within ?? request.solved);
    if (!query && !isFiltered) return <FeedPage feed={await services.forYou.feed(viewer)} />;
    const response = await services.forYou.search(viewer, request);
    return (
      <Shell
        title={query ? `${shorten(query, 80)} · For you` : 'For you'}
        search={request}
        searchAction={FOR_YOU}
      >
        <h1 className="visually-hidden">Search results for you</h1>
        <div className="with-aside results-page">
          <div>
            <ResultTabs request={request} isPersonal />
            <Basis {...response} />
            <Results request={request} response={response} path={FOR_YOU}>
              <PersonalResults {...response} />
            </Results>
          </div>
          {!response.isEmpty && <Filters request={request} facets={response.facets} path={FOR_YOU} />}
        </div>
      </Shell>
    );
  },
});
