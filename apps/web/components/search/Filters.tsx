import type { ReactNode } from 'react';
import { PERIODS, type SearchRequest, type SearchResponse } from '#core/api/search';
import { searchPath } from '../../text/addresses';
import { formatNumber } from '../../text/format';
import { Icon } from '../Icon';
import { ShortList } from '../parts';

const FORUMS_LISTED = 8;

interface FiltersProps {
  request: SearchRequest;
  facets: SearchResponse['facets'];
  feed?: string;
  /** The page that the filters lead to. */
  path?: string;
}

interface Filter {
  label: string;
  count: number;
  isOn: boolean;
  /** What following its link changes. */
  change: Partial<SearchRequest>;
}

/** Each filter is a link that turns it on or off, so the address holds all state. */
export function Filters({ request, facets, feed, path }: FiltersProps): ReactNode {
  const { solved, within, forum: chosen } = request;
  const counts = new Map(facets.forums.map(({ name, count }) => [name, count]));
  const forums = [...new Set([...chosen, ...counts.keys()])].map((name): Filter => {
    const isOn = chosen.includes(name);
    const forum = isOn ? chosen.filter((other) => other !== name) : [...chosen, name];
    return { label: name, count: counts.get(name) ?? 0, isOn, change: { forum } };
  });
  const periods = PERIODS.map((period): Filter => {
    const isOn = within === period;
    return {
      label: `Past ${period}`,
      count: facets.within[period],
      isOn,
      change: { within: isOn ? undefined : period },
    };
  });
  const status = {
    label: 'Solved',
    count: facets.solved,
    isOn: solved === true,
    change: { solved: !solved },
  };

  const list = (filters: Filter[]): ReactNode => (
    <ul className="options checks">
      {filters.map(({ label, count, isOn, change }) => {
        const content = (
          <>
            <span>{label}</span> <small>{formatNumber(count)}</small>
          </>
        );
        return (
          <li key={label}>
            {count === 0 && !isOn ? (
              <span className="unavailable">{content}</span>
            ) : (
              <a href={searchPath({ ...request, ...change, page: 1 }, path)} aria-current={isOn || undefined}>
                {content}
              </a>
            )}
          </li>
        );
      })}
    </ul>
  );

  return (
    <aside className="filters" aria-label="Filters">
      <section>
        <h2 className="eyebrow">Show only</h2>
        {list([status, ...periods])}
      </section>
      {forums.length > 0 && (
        <section>
          <h2 className="eyebrow">Forums</h2>
          <ShortList items={forums} shown={Math.max(FORUMS_LISTED, chosen.length)} list={list} />
        </section>
      )}
      {feed && (
        <a className="feed-link" href={feed}>
          <Icon name="feed" />
          Follow this search
        </a>
      )}
    </aside>
  );
}
