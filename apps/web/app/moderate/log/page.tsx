import type { ReactNode } from 'react';
import { pageRequestSchema, type AuditPage } from '#core/api/moderation';
import { Action } from '../../../components/Action';
import { ModerateShell } from '../../../components/moderate/ModerateShell';
import { Entry } from '../../../components/Panel';
import { Empty } from '../../../components/parts';
import { definePage } from '../../../server/page';
import { threadPath, withQuery } from '../../../text/addresses';
import { formatDay, shorten, threadTitle } from '../../../text/format';

const TITLE_CHARACTERS = 80;

export default definePage({
  role: 'moderator',
  input: pageRequestSchema,
  render({ services, viewer, input: { before } }) {
    const { actions, next } = services.moderation.auditLog(viewer, before);
    return (
      <ModerateShell section="Audit log" about="Who did what, the newest first.">
        {actions.length === 0 ? (
          <Empty heading="Nothing has been done yet">
            <p>Every verdict, skip and hiding is listed here, and can be undone.</p>
          </Empty>
        ) : (
          <div className="card">
            <ol className="entries log">
              {actions.map((action) => (
                <Logged key={action.id} {...action} />
              ))}
            </ol>
          </div>
        )}
        {(before ?? next) !== undefined && (
          <nav className="pager" aria-label="Pages">
            {before !== undefined && <a href="/moderate/log">Newest</a>}
            {next !== undefined && (
              <a href={withQuery('/moderate/log', { before: next })} rel="next">
                Older
              </a>
            )}
          </nav>
        )}
      </ModerateShell>
    );
  },
});

function Logged({
  id,
  at,
  actor,
  summary,
  about,
  canUndo,
  isUndone,
}: AuditPage['actions'][number]): ReactNode {
  return (
    <Entry
      title={
        <>
          <b>
            <bdi>{actor}</bdi>
          </b>{' '}
          {summary} {isUndone && <span className="badge">Undone</span>}
        </>
      }
      facts={
        <>
          <time dateTime={at}>
            {formatDay(at)}, {at.slice(11, 16)} UTC
          </time>
          {about && (
            <a href={threadPath(about.threadId, about.postId)} dir="auto">
              {about.author && `${about.author} in `}“{shorten(threadTitle(about.title), TITLE_CHARACTERS)}”
            </a>
          )}
        </>
      }
    >
      {canUndo && (
        <Action action="/api/v1/audit/undo" fields={{ actionIds: id }} subject={summary}>
          Undo
        </Action>
      )}
    </Entry>
  );
}
