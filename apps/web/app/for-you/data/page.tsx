import type { ReactNode } from 'react';
import { z } from 'zod';
import type { PersonalData } from '#core/api/forYou';
import { counted } from '#core/counted';
import { Action } from '../../../components/Action';
import { ForumStances } from '../../../components/forYou/ForumStances';
import { FOR_YOU } from '../../../components/forYou/ResultTabs';
import { Entry, Panel } from '../../../components/Panel';
import { Day, Pager } from '../../../components/parts';
import { Shell } from '../../../components/Shell';
import { definePage } from '../../../server/page';
import { threadPath, withQuery } from '../../../text/addresses';
import { threadTitle } from '../../../text/format';

const VOTES_PER_PAGE = 50;

export default definePage({
  role: 'visitor',
  input: z.object({ page: z.int().min(1).default(1) }),
  render({ services, viewer, input }) {
    const { votes, forums } = services.forYou.data(viewer);
    const pageCount = Math.ceil(votes.length / VOTES_PER_PAGE);
    // Taking back the last vote of a page removes that page.
    const page = Math.min(input.page, pageCount);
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
            <p className="hint">None yet. “This helped” under an answer is a vote.</p>
          ) : (
            <ul className="entries">
              {votes.slice((page - 1) * VOTES_PER_PAGE, page * VOTES_PER_PAGE).map((vote) => (
                <Vote key={`${vote.threadId} ${vote.postId}`} {...vote} />
              ))}
            </ul>
          )}
          <Pager
            page={page}
            pageCount={pageCount}
            hrefOf={(number) => withQuery('/for-you/data', { page: number })}
          />
        </Panel>
        <Panel heading="Forums" about="Those that you raised, lowered or blocked. It holds in For you only.">
          {forums.length === 0 ? <p className="hint">None.</p> : <ForumStances forums={forums} />}
        </Panel>
        {(votes.length + forums.length > 0 || viewer.visitorToken) && (
          <Panel
            heading="Export or erase"
            about={
              viewer.account
                ? 'Erasing takes effect at once. Your account stays.'
                : 'Erasing takes effect at once, and removes this browser’s token.'
            }
          >
            <div className="row">
              <a className="button" href="/api/v1/for-you/data" download="for-you.json">
                Download as JSON
              </a>
              <Action
                action="/api/v1/for-you/data"
                method="DELETE"
                look="danger"
                confirm={`Erase ${counted(votes.length, 'vote')} and your choices of forums? This cannot be undone.`}
              >
                Erase everything
              </Action>
            </div>
          </Panel>
        )}
      </Shell>
    );
  },
});

function Vote({ threadId, postId, title, votedAt, isQuickAnswer }: PersonalData['votes'][number]): ReactNode {
  return (
    <Entry
      title={
        title === undefined ? (
          'A thread that is no longer shown'
        ) : (
          <a href={threadPath(threadId, postId)} dir="auto">
            {threadTitle(title)}
          </a>
        )
      }
      facts={
        <>
          {isQuickAnswer ? 'Quick question' : 'This helped'} <Day time={votedAt} />
        </>
      }
    >
      <Action action="/api/v1/votes" fields={{ threadId, postId, helped: false }} subject={title}>
        Take back
      </Action>
    </Entry>
  );
}
