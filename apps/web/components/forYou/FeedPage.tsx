import type { ReactNode } from 'react';
import type { Feed } from '#core/api/forYou';
import { Empty } from '../parts';
import { Shell } from '../Shell';
import { ForumStances } from './ForumStances';
import { Basis, PersonalResults } from './PersonalResults';
import { FOR_YOU } from './ResultTabs';

export function FeedPage({ feed }: { feed: Feed }): ReactNode {
  const { results, picks, tastes, forums } = feed;
  return (
    <Shell title="For you" searchAction={FOR_YOU}>
      <div className="with-aside">
        <div>
          <h1 className="for-you-title">For you</h1>
          <Basis {...feed} />
          {results.length > 0 ? (
            <PersonalResults {...feed} />
          ) : (
            <Empty heading="Nothing to suggest">
              <p>There are no answered threads here, apart from those that you voted in or blocked.</p>
            </Empty>
          )}
        </div>
        <aside className="stack for-you-aside" aria-label="What shapes this page">
          {picks > 0 && (
            <section>
              <h2 className="eyebrow">
                {tastes.length > 0 ? 'You tend to choose the answer' : 'Your taste'}
              </h2>
              {tastes.length > 0 ? (
                <ul className="tastes">
                  {tastes.map((taste) => (
                    <li key={taste} className="badge accent">
                      {taste}
                    </li>
                  ))}
                </ul>
              ) : (
                <p className="hint">No pattern stands out yet.</p>
              )}
              <a className="hint" href="/for-you/start">
                Answer more quick questions
              </a>
            </section>
          )}
          {forums.length > 0 && (
            <section>
              <h2 className="eyebrow">Forums</h2>
              <ForumStances forums={forums} />
            </section>
          )}
          <p className="hint">
            Only you see this page, and it needs no account.{' '}
            <a href="/for-you/data">What is kept about you</a>
          </p>
        </aside>
      </div>
    </Shell>
  );
}
