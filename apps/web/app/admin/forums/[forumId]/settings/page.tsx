import type { ReactNode } from 'react';
import { z } from 'zod';
import type { BoardStatus, ForumStatus } from '#core/api/forums';
import { counted } from '#core/counted';
import { Action } from '../../../../../components/Action';
import { engineOptions } from '../../../../../components/admin/crawlChoices';
import { CredentialFields, PaceFields } from '../../../../../components/admin/CrawlFields';
import { ForumShell } from '../../../../../components/admin/forumParts';
import { ApiForm } from '../../../../../components/ApiForm';
import { Choice, Field } from '../../../../../components/Field';
import { Panel } from '../../../../../components/Panel';
import { definePage } from '../../../../../server/page';
import { formatNumber } from '../../../../../text/format';

export default definePage({
  role: 'admin',
  input: z.object({ forumId: z.int() }),
  async render({ services, viewer, input: { forumId } }) {
    const forum = services.forums.status(viewer, forumId);
    const { name, crawl, weight, threads } = forum;
    const action = `/api/v1/forums/${forumId}`;
    return (
      <ForumShell forum={forum} tab="Settings">
        {crawl && (
          <Panel heading="Crawling" about="Changes hold from the next request on.">
            <Change forum={forum}>
              <div className="fields">
                <PaceFields settings={crawl.settings} />
                <Field
                  label="Old threads to check a day"
                  hint="For edits and deletions."
                  name="sweepPerDay"
                  type="number"
                  min={0}
                  defaultValue={crawl.settings.sweepPerDay}
                  required
                />
                <Choice
                  label="Engine"
                  hint="Posts keep their verdicts when it changes."
                  name="engine"
                  options={engineOptions(await services.forums.engines(viewer))}
                  defaultValue={crawl.settings.engine ?? ''}
                />
              </div>
            </Change>
          </Panel>
        )}
        <Boards forum={forum} boards={services.forums.boards(viewer, forumId)} />
        <Panel heading="Ranking" about="Favour a forum that you trust, or let a noisy one sink.">
          <Change forum={forum}>
            <div className="fields">
              <Field
                label="Weight"
                hint="It multiplies the forum’s scores; 1 is neutral."
                name="weight"
                type="number"
                min={0.1}
                max={10}
                step="any"
                defaultValue={weight}
                required
              />
            </div>
          </Change>
        </Panel>
        {crawl && (
          <Panel
            heading="Login"
            about="Your own cookie or header. It goes to this forum’s origin only, and is never shown again. Only admins see what it fetches, until you open boards."
          >
            {crawl.credentialHeader && (
              <div className="row spread">
                <p>
                  A <code>{crawl.credentialHeader}</code> header is stored.
                </p>
                <Action action={action} method="PATCH" fields={{ credential: '' }}>
                  Remove the login
                </Action>
              </div>
            )}
            <Change forum={forum}>
              <div className="fields">
                <CredentialFields header={crawl.credentialHeader} isRequired />
              </div>
            </Change>
          </Panel>
        )}
        <Panel heading="Remove the forum" about="This cannot be undone.">
          <div className="row spread">
            <p className="grows">
              Its {counted(threads, 'thread')} leave search, pages, feeds and exports at once, with their
              verdicts and votes.
            </p>
            <Action
              action={action}
              method="DELETE"
              look="danger"
              next="/admin"
              confirm={`Remove ${name} and its ${counted(threads, 'thread')} for good?`}
            >
              Remove the forum
            </Action>
          </div>
        </Panel>
      </ForumShell>
    );
  },
});

function Change({ forum, children }: { forum: ForumStatus; children: ReactNode }): ReactNode {
  return (
    <ApiForm action={`/api/v1/forums/${forum.id}`} method="PATCH" done="Saved." className="stack">
      {children}
      <button className="button">Save</button>
    </ApiForm>
  );
}

function Boards({ forum, boards }: { forum: ForumStatus; boards: BoardStatus[] }): ReactNode {
  const canLeaveOut = Boolean(forum.crawl);
  const canOpen =
    Boolean(forum.crawl?.credentialHeader) || boards.some(({ privateThreads }) => privateThreads > 0);
  if (boards.length === 0 || !(canLeaveOut || canOpen)) return null;
  const about = [
    canLeaveOut && 'A board that is left out is not crawled, and its threads leave the search.',
    canOpen && 'Opening a board shows everyone the threads that a login fetched from it.',
  ];
  return (
    <Panel heading="Boards" about={about.filter(Boolean).join(' ')}>
      <Change forum={forum}>
        {/* With no box ticked, these say that the list is empty. */}
        {canLeaveOut && <input type="hidden" name="leftOutBoards" value="" />}
        {canOpen && <input type="hidden" name="openBoards" value="" />}
        <table className="table boards">
          <thead>
            <tr>
              <th>Board</th>
              <th className="number">Threads</th>
              {canLeaveOut && <th>Leave out</th>}
              {canOpen && <th>Open to everyone</th>}
            </tr>
          </thead>
          <tbody>
            {boards.map(({ name, threads, isLeftOut, isOpen }) => (
              <tr key={name}>
                <th scope="row">{name || 'No board'}</th>
                <td className="number">{formatNumber(threads)}</td>
                {canLeaveOut && (
                  <td>
                    {name && (
                      <input
                        type="checkbox"
                        name="leftOutBoards"
                        value={name}
                        defaultChecked={isLeftOut}
                        aria-label={`Leave out ${name}`}
                      />
                    )}
                  </td>
                )}
                {canOpen && (
                  <td>
                    {/* An empty field counts as unset, so the nameless board goes as a space. */}
                    <input
                      type="checkbox"
                      name="openBoards"
                      value={name || ' '}
                      defaultChecked={isOpen}
                      aria-label={`Open ${name || 'threads in no board'}`}
                    />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </Change>
    </Panel>
  );
}
