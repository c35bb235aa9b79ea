import type { ReactNode } from 'react';
import type { Overview } from '#core/api/search';
import { hasRole } from '#core/viewer';
import { counted } from '#core/counted';
import { Empty, Notice, ShortList } from '../components/parts';
import { ResultList } from '../components/search/ResultCard';
import { SearchBox } from '../components/search/SearchBox';
import { Shell } from '../components/Shell';
import { Strata } from '../components/Strata';
import { definePage } from '../server/page';
import { forumPath } from '../text/addresses';
import { formatNumber } from '../text/format';

const FORUMS_LISTED = 12;

export default definePage({
  role: 'visitor',
  async render({ services, viewer }) {
    const { forums, recent } = await services.search.overview(viewer);
    const answers = forums.reduce((sum, forum) => sum + forum.answers, 0);
    return (
      <Shell hasOwnSearch hero={<Hero answers={answers} forums={forums.length} />}>
        {forums.some(({ isSample }) => isSample) && (
          <Notice>
            These threads are a sample, written for trying the search. They leave the results when the first
            real forum is added.
          </Notice>
        )}
        {forums.length === 0 ? (
          <Empty heading="No forum has been read yet">
            <p>
              {hasRole(viewer, 'admin') ? <a href="/admin">Add a forum</a> : 'An admin can add a forum'}, or
              run <code>unbury crawl URL</code>. Its answers appear here as they are found.
            </p>
          </Empty>
        ) : (
          <div className="with-aside">
            <section aria-labelledby="recent">
              <h2 id="recent" className="eyebrow">
                Recently answered
              </h2>
              <ResultList results={recent} heading="h3" />
            </section>
            <Forums forums={forums} />
          </div>
        )}
      </Shell>
    );
  },
});

function Hero({ answers, forums }: { answers: number; forums: number }): ReactNode {
  return (
    <div className="hero">
      <div className="hero-text">
        <h1>
          Skip to the reply that <mark>fixed it</mark>
        </h1>
        <SearchBox isLarge />
        <p>
          {forums > 0 && `${counted(answers, 'answer')} from ${counted(forums, 'forum')}. `}
          Paste an error, a whole question or a thread’s address.
        </p>
      </div>
      <Strata />
    </div>
  );
}

function Forums({ forums }: Pick<Overview, 'forums'>): ReactNode {
  const list = (some: Overview['forums']): ReactNode => (
    <ul className="options">
      {some.map(({ name, answers }) => (
        <li key={name}>
          <a href={forumPath(name)}>
            <span>{name}</span> <small>{formatNumber(answers)}</small>
          </a>
        </li>
      ))}
    </ul>
  );
  const largestFirst = forums.toSorted((a, b) => b.answers - a.answers);
  return (
    <aside aria-labelledby="forums">
      <h2 id="forums" className="eyebrow">
        Answers by forum
      </h2>
      <ShortList items={largestFirst} shown={FORUMS_LISTED} list={list} />
    </aside>
  );
}
