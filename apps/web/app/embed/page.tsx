import { z } from 'zod';
import { searchRequestSchema } from '#core/api/search';
import { EmbedFrame } from '../../components/search/EmbedFrame';
import { Results } from '../../components/search/Results';
import { SearchBox } from '../../components/search/SearchBox';
import { Notice } from '../../components/parts';
import { definePage } from '../../server/page';
import { searchPath } from '../../text/addresses';

const RESULTS_SHOWN = 5;

/** The search box that another site frames. `public/embed.js` makes the frame. */
export default definePage({
  role: 'visitor',
  input: searchRequestSchema
    .pick({ q: true, forum: true })
    .extend({ theme: z.enum(['light', 'dark', 'auto']).default('light') }),
  async render({ services, viewer, input: { q, forum, theme } }) {
    const { name } = services.site.settings();
    const request = { q, forum, page: 1, limit: RESULTS_SHOWN };
    const response = q.trim() ? await services.search.search(viewer, request) : undefined;
    return (
      <EmbedFrame title={`Search ${name}`} theme={theme}>
        <SearchBox action="/embed" query={q} kept={{ forum, theme }} isPlain />
        {response && (
          <>
            <Results request={request} response={response} isEmbedded />
            <p className="embed-more">
              <a href={searchPath({ q, forum })}>Open this search on {name}</a>
            </p>
          </>
        )}
      </EmbedFrame>
    );
  },
  renderProblem: ({ heading, message }) => (
    <EmbedFrame title={heading} theme="light">
      <Notice tone="warning">{message}</Notice>
    </EmbedFrame>
  ),
});
