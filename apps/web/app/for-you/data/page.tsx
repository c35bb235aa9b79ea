import type { ReactNode } from 'react';
import { z } from 'zod';
import type { PersonalData } from '#core/api/forYou';
import { ApiForm } from '../../../components/ApiForm';
import { ForumStances } from '../../../components/forYou/ForumStances';
import { FOR_YOU } from '../../../components/forYou/ResultTabs';
import { Panel } from '../../../components/Panel';
import { Day, Pager } from '../../../components/parts';
import { Shell } from '../../../components/Shell';
import { definePage } from '../../../server/page';
import { threadPath, withQuery } from '../../../text/addresses';
import { countOf } from '../../../text/format';

const VOTES_PER_PAGE = 50;

export default definePage({
  role: 'visitor',
  input: z.object({ page: z.int().min(1).default(1) }),
  render({ services, viewer, input: { page } }) {
    const { votes, forums } = services.forYou.data(viewer);
    return (
      <Shell title="What is kept about you" searchAction={FOR_YOU}>
        <header className="page-head">
          <div>
            <h1>What is kept about you</h1>
            <p className="meta">
              {viewer.account
                ? 'Your votes and your choices of forums, under your account.'
                : 'Your votes and your choices of forums, under a random token in this browser. They follow you into an account.'}{' '}
              What you search for and read is never tied to you.
            </p>
          </div>
          <a className="button" href={FOR_YOU}>
            Back to For you
          </a>
        </header>
        <Panel heading="Votes" about="They choose your answers in For you. No one else can see them.">
          {votes.length === 0 ? (
            <p className="hint">None.</p>
          ) : (
            <ul className="kept-votes">
              {votes.slice((page - 1) * VOTES_PER_PAGE, page * VOTES_PER_PAGE).map((vote) => (
                <Vote key={`${vote.threadId} ${vote.postId}`} {...vote} />
              ))}
            </ul>
          )}
          <Pager
            page={page}
            pageCount={Math.ceil(votes.length / VOTES_PER_PAGE)}
            hrefOf={(number) => withQuery('/for-you/data', { page: number })}
          />
        </Panel>
        <Panel heading="Forums" about="Those that you raised, lowered or blocked. It holds in For you only.">
          {forums.length === 0 ? <p className="hint">None.</p> : <ForumStances forums={forums} />}
        </Panel>
        {(votes.length + forums.length > 0 || viewer.visitorToken) && (
          <Panel
            heading="Export or erase"
            about="Erasing takes effect at once, and removes this browser’s token."
          >
            <div className="row">
              <a className="button" href="/api/v1/for-you/data" download="for-you.json">
                Download as JSON
              </a>
              <ApiForm
                action="/api/v1/for-you/data"
                method="DELETE"
                confirm={`Erase ${countOf(votes.length, 'vote')} and your choices of forums? This cannot be undone.`}
              >
                <button className="button danger">Erase everything</button>
              </ApiForm>
            </div>
          </Panel>
        )}
      </Shell>
    );
  },
});

function Vote({ threadId, postId, title, votedAt, isQuickAnswer }: PersonalData['votes'][number]): ReactNode {
  return (
    <li>
      <div>
        {title === undefined ? (
          'A thread that is no longer shown'
        ) : (
          <a href={threadPath(threadId, postId)} dir="auto">
            {title || 'Untitled thread'}
          </a>
        )}
        <p className="meta">
          {isQuickAnswer ? 'Quick question' : 'This helped'} <Day time={votedAt} />
        </p>
      </div>
      <ApiForm action="/api/v1/votes" fields={{ threadId, postId, helped: false }}>
        <button className="button small">Take back</button>
      </ApiForm>
    </li>
  );
}
