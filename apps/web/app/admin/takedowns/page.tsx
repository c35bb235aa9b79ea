import type { ReactNode } from 'react';
import { takedownQuerySchema, type TakedownTargets } from '#core/api/takedownSearch';
import { counted } from '#core/counted';
import { Action } from '../../../components/Action';
import { AdminShell } from '../../../components/admin/AdminShell';
import { When } from '../../../components/admin/parts';
import { Field } from '../../../components/Field';
import { Entry, Panel } from '../../../components/Panel';
import { currentExchange } from '../../../server/host';
import { definePage } from '../../../server/page';
import { threadPath } from '../../../text/addresses';
import { threadTitle } from '../../../text/format';

const TAKE_DOWN = { action: '/api/v1/takedowns', look: 'small danger', next: '/admin/takedowns' };

export default definePage({
  role: 'admin',
  input: takedownQuerySchema,
  async render({ services, viewer, input: { q } }) {
    const { threads, authors, done } = await services.takedownSearch.find(
      viewer,
      q,
      currentExchange().origin,
    );
    return (
      <AdminShell
        section="Takedowns"
        about="The text is deleted for good, and no recrawl or import brings it back."
      >
        <Panel
          heading="Find it"
          about={
            <>
              To take down one post, open its thread. To hide something for now,{' '}
              <a href="/moderate/hidden">moderate</a> it instead.
            </>
          }
        >
          <form className="inline-fields" role="search" aria-label="Takedowns">
            <Field
              label="A thread’s address, or an author’s name"
              name="q"
              type="search"
              defaultValue={q}
              required
            />
            <button className="button primary">Find</button>
          </form>
          {q && threads.length + authors.length === 0 && (
            <p className="hint">No stored thread has this address, and no author this name.</p>
          )}
          <Targets {...{ threads, authors }} />
        </Panel>
        <Panel
          heading="Taken down"
          about={
            <>
              The latest. The <a href="/moderate/log">audit log</a> has them all.
            </>
          }
        >
          {done.length === 0 && <p className="hint">Nothing has been taken down.</p>}
          <ul className="entries">
            {done.map(({ at, actor, summary }, index) => (
              <Entry key={index} title={`${actor} ${summary}`} facts={<When time={at} />} />
            ))}
          </ul>
        </Panel>
      </AdminShell>
    );
  },
});

function Targets({ threads, authors }: Omit<TakedownTargets, 'done'>): ReactNode {
  return (
    <ul className="entries">
      {threads.map(({ threadId, title, forum, posts }) => (
        <Entry
          key={threadId}
          title={<a href={threadPath(threadId)}>{threadTitle(title)}</a>}
          facts={`${counted(posts, 'post')} on ${forum}`}
        >
          <Action
            {...TAKE_DOWN}
            fields={{ scope: 'thread', threadId }}
            confirm={`Take down “${threadTitle(title)}” for good?`}
          >
            Take down the thread
          </Action>
        </Entry>
      ))}
      {authors.map(({ author, forum, posts, threadId, postId }) => (
        <Entry
          key={`${forum} ${author}`}
          title={<a href={threadPath(threadId, postId)}>{author}</a>}
          facts={`${counted(posts, 'post')} on ${forum}`}
        >
          <Action
            {...TAKE_DOWN}
            fields={{ scope: 'author', threadId, postId }}
            subject={forum}
            confirm={`Take down all that ${author} has written or will write on ${forum}, for good?`}
          >
            Take down all their posts
          </Action>
        </Entry>
      ))}
    </ul>
  );
}
