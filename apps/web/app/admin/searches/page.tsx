import { AdminShell } from '../../../components/admin/AdminShell';
import { Day, Empty } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { searchPath } from '../../../text/addresses';
import { formatNumber } from '../../../text/format';

export default definePage({
  role: 'admin',
  render({ services, viewer }) {
    const queries = services.search.weakQueries(viewer);
    return (
      <AdminShell
        section="Searches"
        heading="Searches that found little"
        about="The commonest first: they show which forum to add next. Nothing is kept about who asked."
      >
        {queries.length === 0 ? (
          <Empty heading="None so far">
            <p>A search is listed here when it finds nothing, or when its best results lack much of it.</p>
          </Empty>
        ) : (
          <div className="card">
            <table className="table queries">
              <thead>
                <tr>
                  <th>Search</th>
                  <th className="number">Times</th>
                  <th className="number">Results</th>
                  <th className="number when-wide">Last asked</th>
                </tr>
              </thead>
              <tbody>
                {queries.map(({ query, times, results, lastDay }) => (
                  <tr key={query}>
                    <th scope="row">
                      <a href={searchPath({ q: query })}>
                        <bdi>{query}</bdi>
                      </a>
                    </th>
                    <td className="number">{formatNumber(times)}</td>
                    <td className="number">
                      {results === 0 ? (
                        <span className="badge warning">None</span>
                      ) : (
                        `${formatNumber(results)} weak`
                      )}
                    </td>
                    <td className="number when-wide">
                      <Day time={lastDay} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </AdminShell>
    );
  },
});
